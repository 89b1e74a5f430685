"""36 mistakes that people make in configs, on `tests/schemas/job`."""

from .cases import Case

MATCH = """
match (source := Job(image="python").source):
    case ("git", git):
        print(git.url)
    case ("image", image):
        print(image.upper())
    case ("snapshot_id", number):
        print(number + 1)
    case None:
        pass
    case _:
        assert_never(source)
"""

MISTAKES = [
    Case(
        "misspelt keyword",
        "Job(replcias=3)",
        "Job(replicas=3)",
        ("replcias",),
        TypeError,
    ),
    Case(
        "misspelt setter",
        "Job.Builder().set_replcias(3)",
        "Job.Builder().set_replicas(3)",
        ("set_replcias",),
        AttributeError,
    ),
    Case(
        "misspelt read",
        "n = Job().replcias",
        "n = Job().replicas",
        ("replcias", "Job"),
        AttributeError,
    ),
    Case(
        "misspelt field in a variant",
        "Job().replace(replcias=3)",
        "Job().replace(replicas=3)",
        ("replcias",),
        TypeError,
    ),
    Case(
        "str for int",
        'Job(replicas="3")',
        'Job(replicas=int("3"))',
        ("replicas", "int"),
        TypeError,
    ),
    Case(
        "float for int",
        "Job.Builder().set_replicas(2.5)",
        "Job.Builder().set_replicas(2)",
        ("set_replicas", "float", "int"),
        TypeError,
    ),
    Case("bool for int", "Job(replicas=True)", "Job(replicas=1)", raises=TypeError),
    Case(
        "None without presence",
        'Job(name=os.environ.get("NO_SUCH"))',
        'Job(name=os.environ.get("NO_SUCH", ""))',
        ("name", "None", "str"),
        TypeError,
    ),
    Case(
        "member of another enum",
        "Job(priority=Job.Restart.RESTART_ALWAYS)",
        "Job(priority=Priority.PRIORITY_HIGH)",
        ("Restart", "Priority"),
        TypeError,
    ),
    Case(
        "number for an enum",
        "Job(priority=7)",
        "Job(priority=Priority(7))",
        ("Priority",),
        TypeError,
    ),
    Case(
        "enum name as a string",
        'Job(priority="PRIORITY_HIHG")',
        'Job(priority=Priority["PRIORITY_HIGH"])',
        ("Priority",),
        TypeError,
    ),
    # pyright lets any two ints be compared, and these enums are ints.
    Case(
        "== against another enum",
        "b = Job().priority == Job.Restart.RESTART_ALWAYS",
        "b = Job().priority == Priority.PRIORITY_HIGH",
        ("Priority", "Restart"),
        missed_by="pyright",
    ),
    Case(
        "bare str for a list",
        'Job(args="--fast")',
        'Job(args=["--fast"])',
        ("args", "str"),
        TypeError,
    ),
    Case(
        "bare str to add_all",
        'Job.Builder().add_all_args("--fast")',
        'Job.Builder().add_all_args(["--fast"])',
        ("add_all_args", "str"),
        TypeError,
    ),
    Case(
        "wrong element type",
        "Job(volumes=[GitSource()])",
        "Job(volumes=[Volume()])",
        ("GitSource", "Volume"),
        TypeError,
    ),
    Case(
        "wrong map key",
        "Job.Builder().put_ports(80, 80)",
        'Job.Builder().put_ports("http", 80)',
        ("put_ports", "str"),
        TypeError,
    ),
    Case(
        "wrong map value",
        'Job(ports={"http": "80"})',
        'Job(ports={"http": 80})',
        ("str", "int"),
        TypeError,
    ),
    Case(
        "wrong sub-message",
        "Job(runtime=Resources())",
        "Job(runtime=Runtime(resources=Resources()))",
        ("Resources", "Runtime"),
        TypeError,
    ),
    Case(
        "dict for a message",
        'Job(runtime={"zoen": "z"})',
        'Job(runtime=Runtime(zone="z"))',
        ("dict", "Runtime"),
        TypeError,
    ),
    Case(
        "has_ without presence",
        "Job().has_replicas()",
        "Job().has_seed()",
        ("has_replicas", "Job"),
        AttributeError,
    ),
    # Nothing catches this one: an unset field reads as its default, as in Java.
    Case(
        "unset optional read as a value",
        "assert Job().seed + 1 == 1",
        "n = (Job().seed_or_none or 0) + 1",
    ),
    Case(
        "misspelt oneof",
        "w = Job().sorce",
        "w = Job().source",
        ("sorce", "Job"),
        AttributeError,
    ),
    Case(
        "misspelt oneof case",
        'b = Job().source_case == "imgae"',
        'b = Job().source_case == "image"',
        ("imgae", "image"),
    ),
    Case(
        "match that misses a case",
        MATCH.replace(
            '    case ("snapshot_id", number):\n        print(number + 1)\n', ""
        ),
        MATCH,
        ("snapshot_id",),
    ),
    Case(
        "wrong use in a match arm",
        MATCH.replace("image.upper()", "image.url"),
        MATCH,
        ("str", "url"),
        AttributeError,
    ),
    Case(
        "wrong type for a oneof member",
        'Job(snapshot_id="latest")',
        "Job(snapshot_id=1)",
        ("snapshot_id", "int"),
        TypeError,
    ),
    Case(
        "two members of one oneof",
        'Job(image="i", snapshot_id=1)',
        'Job(image="i")',
        raises=ValueError,
    ),
    Case(
        "assigning to a shared config",
        "BASE.replicas = 8",
        "BASE.replace(replicas=8)",
        ("replicas", "Job"),
        AttributeError,
    ),
    Case(
        "appending to a shared list",
        'Job().args.append("b")',
        'Job().to_builder().add_args("b").build()',
        ("tuple", "append"),
        AttributeError,
    ),
    Case(
        "number for a duration",
        "Job(timeout=30)",
        "Job(timeout=timedelta(seconds=30))",
        ("Duration", "timedelta"),
        TypeError,
    ),
    # No mistake here: the message is packed.
    Case(
        "unpacked message in an Any",
        "assert Job(typed_config=Gpu(count=1)).typed_config == Any.pack(Gpu(count=1))",
        "Job(typed_config=Any.pack(Gpu(count=1)))",
    ),
    Case(
        "Any unpacked as another type",
        "Any.pack(Volume()).unpack(Gpu)",
        "Any.pack(Volume()).unpack(Volume)",
        raises=TypeError,
    ),
    Case(
        "not JSON in a Struct",
        'Job(metadata={"k": timedelta(1)})',
        'Job(metadata={"k": timedelta(1).total_seconds()})',
        ("timedelta",),
        TypeError,
    ),
    Case(
        "deprecated keyword",
        'Job(legacy_queue="q")',
        "Job(priority=Priority.PRIORITY_LOW)",
        raises=DeprecationWarning,
    ),
    Case(
        "deprecated setter",
        'Job.Builder().set_legacy_queue("q")',
        "Job.Builder().set_priority(Priority.PRIORITY_LOW)",
        ("legacy_queue", "deprecated"),
        DeprecationWarning,
    ),
    Case(
        "wrong request type",
        "client.submit(WatchRequest())",
        "client.submit(SubmitRequest())",
        ("WatchRequest", "SubmitRequest"),
        TypeError,
    ),
]
