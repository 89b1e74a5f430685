"""What a page takes from other files: links, defaults and the types that fit an `Any`."""

import pytest

from generator.inputs import load
from generator.pipeline import Options, plan
from tests.reference.rendered import check_links, read_reference
from tests.support import generate, write_files

HEAD = 'syntax = "proto3"; import "google/protobuf/any.proto";\n'
FILES = {
    "host.proto": HEAD
    + """package host;
        // Runs [Zip][mods.Zip], at [its level][mods.Zip.level], [FAST][mods.Speed.FAST].
        message Host {
          // [#extension-category: demo.codecs]
          repeated Config codecs = 1;
          oneof sink {
            // Unlike [codecs][]. [#extension-category: demo.sinks]
            google.protobuf.Any typed_sink = 2;
          }
          // [#extension-category: demo.codecs]
          int32 misplaced = 3;
          // [#extension-category: demo.codecs]
          Group too_high = 4;
          // [#extension-category: demo.codecs]
          map<string, google.protobuf.Any> by_name = 5;
          string name = 6;
          google.protobuf.Any untagged = 7;
          // [#extension-category: demo.codecs]
          Shared tagged_use = 8;
          Shared other_use = 9;
        }
        message Group { Shared shared = 1; }
        message Shared { google.protobuf.Any typed_config = 1; }
        message Config { string name = 1; google.protobuf.Any typed_config = 2; }
    """,
    "zip.proto": HEAD
    + """package mods;

        // [#extension: demo.codecs.zip]

        message Window {}
        message ZipPerRoute { Zip zip = 1; }
        message Zip { int32 level = 1; Window window = 2; }
        enum Speed { SLOW = 0; FAST = 1; }
    """,
    "log.proto": HEAD
    + """package mods;
        // [#extension: demo.sinks.log]
        message Host {}
        // [#extension: demo.sinks.later] [#not-implemented-hide:]
        message Later {}
    """,
    "user.proto": 'syntax = "proto3"; import "zip.proto"; message U { mods.Speed s = 1; }',
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("across")
    protos = write_files(folder / "protos", FILES)
    return read_reference(generate(protos, out=folder / "generated"))


def test_references_lead_to_files_that_are_not_imported(pages):
    check_links(pages)
    expected = {
        ("Zip", "../mods/Zip.md"),
        ("its level", "../mods/Zip.md#level"),
        ("FAST", "../mods/Speed.md"),
    }
    assert expected <= set(pages["host/Host.md"].links())
    assert expected <= set(pages["host/README.md"].links())
    assert ("codecs", "Host.md#codecs") in pages["host/Host.md"].section(
        "typed_sink"
    ).links()


def test_an_enums_default_is_its_first_value(pages):
    assert "Default: SLOW" in pages["no-package/U.md"].section("s").text


def test_a_field_lists_what_fits_and_each_type_where_it_goes(pages):
    def offered(path, field):
        return [item.text for item in pages[path].section(field).find("li")]

    assert offered("host/Host.md", "codecs") == ["Zip demo.codecs.zip"]
    assert offered("host/Host.md", "typed_sink") == ["Host demo.sinks.log"]
    assert offered("host/Host.md", "misplaced") == []
    assert offered("host/Host.md", "too_high") == []
    assert offered("host/Shared.md", "typed_config") == ["Host.tagged_use"]
    assert "may be partial" in pages["host/Host.md"].section("codecs").text
    assert "Takes" not in pages["host/Host.md"].section("untagged").text
    assert offered("host/Config.md", "typed_config") == ["Zip demo.codecs.zip"]
    assert "host.Host.codecs (in an Any)" in offered("mods/Zip.md", "Used by")
    assert "type.googleapis.com/mods.Zip" in pages["mods/Zip.md"].text


def test_an_example_tells_classes_of_one_name_apart(pages):
    (example,) = pages["host/Host.md"].section("typed_sink").find("pre")
    assert example.text.splitlines() == [
        "from generated.host import Host as Host_",
        "from generated.mods import Host",
        "",
        "Host_(",
        "    typed_sink=Host(),",
        ")",
    ]


def test_an_example_gives_the_extensions_name_only_where_it_belongs(pages):
    def example(field):
        (block,) = pages["host/Host.md"].section(field).find("pre")
        return "".join(block.text.partition("\n\n")[2].split())

    assert example("by_name") == 'Host(by_name={"demo.codecs.zip":Zip()},)'
    assert example("codecs") == (
        'Host(codecs=[Config(name="demo.codecs.zip",typed_config=Zip(),)],)'
    )


def test_an_edit_renders_only_the_pages_that_show_it(tmp_path):
    """The command leaves an equal file alone, so only the plan shows what is rendered."""

    def planned(**changes):
        files = FILES | {f"{name}.proto": text for name, text in changes.items()}
        return plan(load([write_files(tmp_path, files)]), Options())

    old = {task.key for task in planned()}

    def rendered(**changes):
        tasks = planned(**changes)
        return {path for task in tasks if task.key not in old for path in task.run()}

    commented = FILES["zip.proto"].replace("enum", "// See [Host][host.Host].\nenum")
    paths = rendered(zip=commented)
    assert "api-docs/mods/Speed.md" in paths
    assert not {"api-docs/host/Host.md", "api-docs/README.md"} & paths
    assert "api-docs/host/Host.md" in rendered(
        zip=FILES["zip.proto"].replace("level", "x")
    )
    assert "api-docs/host/Host.md" in rendered(
        log=HEAD + "package mods; message Host {}"
    )
