"""The reference of Envoy's API and of Google's, read as Markdown."""

import ast
import re
import sys

from tests.reference.rendered import check_links, follow
from tests.slow.real_apis.names import CLUSTER, MANAGER, ROUTE_ACTION
from tests.support import succeed, write_files

RAW = re.compile(
    r"\[#[a-z-]+:|envoy_v3_api_|:(ref|repo|option):`|>`_|^ *\.\. [\w-]+::?|:type-name:"
    r"|\w\]\[google\.[\w.]+\]|\]\s?\(https?://",
    re.M,
)
# A reference's title, and the name that it gives.
REFERENCES = [
    (
        r":ref:`([^`<]+)<envoy_v3_api_(?:msg|field|enum_value|enum)_(\w[\w.]+)>`",
        "envoy.",
    ),
    (r"\[([^\[\]]+)\]\[(google\.[\w.]+)\]", ""),
]


def declarations(reference):
    """Each declaration's full name, the page that it is on, and its comment."""
    for file in reference.files:
        for place in file.source_code_info.location:
            path, node, names = place.path, file, []
            if len(path) % 2 or not path or path[0] not in (4, 5, 6):
                continue
            for number, i in zip(path[::2], path[1::2], strict=True):
                members = getattr(node, node.DESCRIPTOR.fields_by_number[number].name)
                if not hasattr(members, "add") or not hasattr(members[i], "name"):
                    break
                node = members[i]
                names.append(node.name)
            else:
                comment = place.leading_comments + place.trailing_comments
                page = f"{file.package}/{names[0]}{'-2' * (names[0] == 'Index')}.md"
                yield ".".join([file.package, *names]), page, comment


def without_notes(comment):
    """The comment without the notes that Envoy's authors keep for themselves."""
    return re.sub(r"\[#(comment|next-major-version):[^\]]*\]", "", comment)


def test_links_resolve(reference):
    check_links(reference.pages, by_name=False)  # Comments give links their own titles.


def test_the_examples_run(envoy):
    examples = [
        block.text
        for page in envoy.pages.values()
        for block in page.elements
        if block.tag == "pre" and block.text.count("from generated.") > 1
    ]
    assert len(examples) > 80
    folder = write_files(envoy.package.parent, {"examples.py": "\n".join(examples)})
    succeed(sys.executable, "examples.py", cwd=folder)


def test_no_raw_markup_is_left(reference):
    assert sum(len(RAW.findall(c)) for _, _, c in declarations(reference)) > 1000
    texts = {path: page.text for path, page in reference.pages.items()}
    for path in reference.package.rglob("*.py*"):
        if path.suffix != ".pyc" and "protobuilders" not in path.parts:
            texts[path] = path.read_text("utf-8")
    left = {
        path: found[0] for path, text in texts.items() if (found := RAW.search(text))
    }
    assert left == {}


def test_a_tag_that_matters_becomes_words(envoy):
    page = envoy.pages["envoy.config.core.v3/ConfigSource.md"]
    assert "Not implemented." in page.section("authorities").text
    docstrings = [
        node.value
        for path in envoy.package.rglob("_config_source.pyi")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and "Authorities that" in str(node.value)
    ]
    assert docstrings and all("Not implemented." in text for text in docstrings)


def test_emphasis_and_labels_outside_the_package_show(envoy):
    removal = envoy.pages[CLUSTER].section("ignore_health_on_host_removal")
    assert [element.text for element in removal.find("em")] == ["not"]
    agent = envoy.pages[f"{MANAGER}/HttpConnectionManager.md"].section("add_user_agent")
    assert "user-agent (config_http_conn_man_headers_user-agent)" in agent.text


def test_every_reference_to_a_declaration_is_a_link(reference):
    found = list(declarations(reference))
    page_of = {name: page for name, page, _ in found}
    links = {}
    count = 0
    for _, origin, comment in found:
        for pattern, prefix in REFERENCES:
            for title, name in re.findall(pattern, without_notes(comment)):
                if prefix + name not in page_of:
                    continue
                if origin not in links:
                    links[origin] = {
                        (text, follow(reference.pages, origin, href)[0])
                        for text, href in set(reference.pages[origin].links())
                        if not href.startswith("http")
                    }
                title = " ".join(title.replace("`", "").split())
                assert (title, page_of[prefix + name]) in links[origin], origin
                count += 1
    assert count > 900


def test_a_reference_leads_to_the_field_in_another_file(envoy):
    links = envoy.pages[ROUTE_ACTION].section("idle_timeout").links()
    place = f"../{MANAGER}/HttpConnectionManager.md#stream_idle_timeout"
    assert ("stream_idle_timeout", place) in links


def test_a_package_page_has_its_summaries_links(google):
    links = google.pages["google.cloud.aiplatform.v1/README.md"].links()
    assert ("DatasetService.GetDataset", "DatasetService.md#getdataset") in links


def test_web_addresses_are_links(reference):
    count = 0
    for _, origin, comment in declarations(reference):
        marked = r"<(https?://[\w./#-]+)>`_|\]\((https?://[\w./#-]+)\)"
        bare = r"^ See (https?://[\w./#-]*[\w/])\.?$"
        for groups in re.findall(f"{marked}|{bare}", without_notes(comment), re.M):
            assert "".join(groups) in {
                href for _, href in reference.pages[origin].links()
            }
            count += 1
    assert count > 200
    hrefs = {href for page in reference.pages.values() for _, href in page.links()}
    assert {h.partition(":")[0] for h in hrefs if ":" in h} == {"http", "https"}


def test_meaning_rules_and_default_come_before_the_accessors(envoy, google):
    page = envoy.pages["envoy.config.core.v3/SocketAddress.md"]
    *_, facts, accessors = page.section("port_value").elements
    assert facts.text == "Rules: at most 65535\nDefault: not set, which reads as 0"
    assert (
        accessors.tag == "details" and "set_port_value(value: IntLike" in accessors.text
    )
    assert "Rules: exactly one must be set" in page.section("port_specifier").text
    assert "Default: TCP" in page.section("protocol").text
    dataset = google.pages["google.cloud.aiplatform.v1/Dataset.md"]
    assert "Marked: output only" in dataset.section("create_time").text
