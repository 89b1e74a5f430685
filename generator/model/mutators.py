"""The mutators that each shape of field has. `methods.py` fills in the types."""

_EDIT = "fn: {edit}"

# (shape, role): the support function, the parameters, the return type, the summary.
MUTATORS: dict[tuple[str, str], tuple[str, tuple[str, ...], str, str]] = {
    ("single", "set"): ("set_value", ("value: {whole}",), "self", "Sets {}."),
    ("single", "merge"): ("merge_value", ("value: {item}",), "self", "Merges into {}."),
    ("single", "builder"): (
        "field_builder",
        (),
        "builder",
        "The live builder of {}, which marks it present.",
    ),
    ("single", "edit"): ("edit", (_EDIT,), "self", "Calls `fn` with {}'s builder."),
    ("list", "set"): ("set_value", ("value: {whole}",), "self", "Replaces all of {}."),
    ("list", "add"): ("add", ("value: {item}",), "self", "Appends to {}."),
    ("list", "add_all"): ("add_all", ("values: {whole}",), "self", "Extends {}."),
    ("list", "set_at"): (
        "set_at",
        ("index: {index}", "value: {item}"),
        "self",
        "Replaces one element of {}.",
    ),
    ("list", "insert"): (
        "insert",
        ("index: {index}", "value: {item}"),
        "self",
        "Inserts into {} before `index`.",
    ),
    ("list", "remove"): (
        "remove_at",
        ("index: {index}",),
        "self",
        "Removes one element of {}.",
    ),
    ("list", "add_builder"): (
        "add_builder",
        (),
        "builder",
        "Appends an empty element to {} and returns its live builder.",
    ),
    ("list", "builder"): (
        "element_builder",
        ("index: {index}",),
        "builder",
        "The live builder of one element of {}.",
    ),
    ("list", "edit"): (
        "edit_element",
        ("index: {index}", _EDIT),
        "self",
        "Calls `fn` with the builder of one element of {}.",
    ),
    ("map", "set"): ("set_value", ("value: {whole}",), "self", "Replaces all of {}."),
    ("map", "put"): (
        "put",
        ("key: {key}", "value: {item}"),
        "self",
        "Adds or replaces one entry of {}.",
    ),
    ("map", "put_all"): (
        "put_all",
        ("mapping: {whole}",),
        "self",
        "Adds or replaces entries of {}.",
    ),
    ("map", "remove"): (
        "remove_key",
        ("key: {key}",),
        "self",
        "Removes an entry of {}, if it is there.",
    ),
    ("map", "builder"): (
        "entry_builder",
        ("key: {key}",),
        "builder",
        "The live builder of one entry of {}, inserted if absent.",
    ),
    ("map", "edit"): (
        "edit_entry",
        ("key: {key}", _EDIT),
        "self",
        "Calls `fn` with the builder of one entry of {}, inserted if absent.",
    ),
}
