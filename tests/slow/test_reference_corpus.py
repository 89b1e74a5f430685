"""The reference of Envoy's API and of Google's, read as Markdown and in Chromium.

What the pages say fits an `Any` is tried on a real Envoy.
"""

import ast
import re
import sys
from typing import NamedTuple

import pytest
import yaml
from google.protobuf import descriptor_pb2, descriptor_pool

from tests.reference.rendered import check_links, follow, read_reference
from tests.slow import envoy_server
from tests.slow.sites import browse, build, program, results, served_as_files
from tests.support import generate, succeed, write_files

MANAGER = "envoy.extensions.filters.network.http_connection_manager.v3"
CORS = "envoy.extensions.filters.http.cors.v3"
ROUTE_ACTION = "envoy.config.route.v3/RouteAction.md"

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


class Reference(NamedTuple):
    """A generated package, its rendered pages, and the descriptors that it came from."""

    package: object
    pages: dict
    files: list


def _reference(corpus, name, folders):
    data = (corpus / f"{name}.binpb").read_bytes()
    package = generate(corpus / f"{name}.binpb", out=folders.mktemp(name) / "generated")
    files = descriptor_pb2.FileDescriptorSet.FromString(data).file
    return Reference(package, read_reference(package), files)


@pytest.fixture(scope="module")
def envoy(corpus, tmp_path_factory):
    return _reference(corpus, "envoy", tmp_path_factory)


@pytest.fixture(scope="module")
def google(corpus, tmp_path_factory):
    return _reference(corpus, "google-apis", tmp_path_factory)


@pytest.fixture(params=["envoy", "google"])
def reference(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def envoy_pool(envoy):
    pool = descriptor_pool.DescriptorPool()
    for file in envoy.files:
        pool.Add(file)
    return pool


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


def destinations(reference, origin, element):
    links = [link for link in element.links() if not link[1].startswith("http")]
    return {follow(reference.pages, origin, href)[0] for _, href in links}


def page_and_section(reference, field):
    """Where a field's descriptor is described."""
    owner = top = field.containing_type
    while top.containing_type:
        top = top.containing_type
    path = f"{top.file.package}/{top.name}.md"
    title = field.name if owner == top else f"{owner.name}.{field.name}"
    return path, reference.pages[path].section(title)


def test_links_resolve(reference):
    check_links(reference.pages, by_name=False)  # Comments give links their own titles.


def test_each_typed_config_of_real_configs_is_among_those_that_fit(
    envoy, envoy_pool, corpus
):
    pairs = set()

    def visit(value, message):
        for name, values in value.items():
            field = message.fields_by_name.get(name)
            if (
                not (field and field.message_type)
                or field.message_type.GetOptions().map_entry
            ):
                continue
            for item in values if isinstance(values, list) else [values]:
                if isinstance(item, dict) and "@type" in item:
                    full_name = item["@type"].rpartition("/")[2]
                    held = envoy_pool.FindMessageTypeByName(full_name)
                    pairs.add((field, held))
                    visit(item, held)
                elif isinstance(item, dict):
                    visit(item, field.message_type)

    root = envoy_pool.FindMessageTypeByName("envoy.config.bootstrap.v3.Bootstrap")
    for path in (corpus / "envoy-configs").glob("*.yaml"):
        visit(yaml.safe_load(path.read_text("utf-8")), root)
    # No comment declares the actions of a matcher.
    actions = {
        "envoy.config.rbac.v3.Action",
        "envoy.extensions.filters.udp.udp_proxy.v3.Route",
    }
    pairs = {(field, held) for field, held in pairs if held.full_name not in actions}
    assert len(pairs) > 15
    for field, held in pairs:
        origin, section = page_and_section(envoy, field)
        target = f"{held.file.package}/{held.name}.md"
        reached = destinations(envoy, origin, section)
        users = destinations(envoy, target, envoy.pages[target].section("Used by"))
        if "depends on the field" in section.text:  # One step more.
            assert reached & users, held.full_name
        else:
            assert target in reached and origin in users, held.full_name


def test_what_does_not_fit_is_not_offered(envoy):
    def offered(path, field):
        return destinations(envoy, path, envoy.pages[path].section(field))

    filters = offered(f"{MANAGER}/HttpFilter.md", "typed_config")
    assert "envoy.extensions.filters.http.ext_proc.v3/ExternalProcessor.md" in filters
    assert not [path for path in filters if re.search("PerRoute|tcp_proxy", path)]
    sockets = offered("envoy.config.listener.v3/FilterChain.md", "transport_socket")
    assert (
        "envoy.extensions.transport_sockets.tls.v3/DownstreamTlsContext.md" in sockets
    )
    assert not [path for path in sockets if "Upstream" in path]
    assert listed(envoy, "envoy.config.bootstrap.v3/Bootstrap.md", "watchdogs") == []
    actions = listed(
        envoy, "envoy.config.bootstrap.v3/Watchdog.md", "WatchdogAction.config"
    )
    assert actions == [
        "envoy.extensions.watchdog.profile_action.v3.ProfileActionConfig"
    ]


def listed(reference, path, field):
    """The full names of the types that a page says fit a field."""
    lists = [e for e in reference.pages[path].section(field).elements if e.tag == "ul"]
    links = [link for item in lists[-1:] for link in item.links()]
    packages = [
        follow(reference.pages, path, href)[0].split("/")[0] for _, href in links
    ]
    return [
        f"{package}.{name}" for package, (name, _) in zip(packages, links, strict=True)
    ]


def packed(full_name, **fields):
    return {"@type": f"type.googleapis.com/{full_name}", **fields}


def named(value):
    # No extension has this name, so Envoy can only go by the type.
    return {"name": "any_name", "typed_config": value}


def listener(protocol="TCP", **fields):
    socket = {"address": "127.0.0.1", "port_value": 0, "protocol": protocol}
    return {"listeners": [{"address": {"socket_address": socket}, **fields}]}


def chain(**fields):
    return listener(filter_chains=[fields])


def manager(**fields):
    fields = {"stat_prefix": "a", "route_config": {}} | fields
    return chain(filters=[named(packed(f"{MANAGER}.HttpConnectionManager", **fields))])


def cluster(**fields):
    return {"clusters": [{"name": "a", **fields}]}


def listener_filter(value):
    protocol = "UDP" if ".udp." in value["@type"] else "TCP"
    return listener(protocol, listener_filters=[named(value)])


def per_route(value):
    # Envoy checks a message's rules before it says that a filter has no such settings.
    value |= {
        "BandwidthLimit": {"stat_prefix": "a"},
        "CsrfPolicy": {"filter_enabled": {"default_value": {}}},
        "GrpcJsonTranscoder": {"proto_descriptor_bin": ""},
        "LocalRateLimit": {"stat_prefix": "a"},
    }.get(value["@type"].rpartition(".")[2], {})
    return manager(route_config={"typed_per_filter_config": {"any_name": value}})


LISTENER, CLUSTER = "envoy.config.listener.v3", "envoy.config.cluster.v3/Cluster.md"
# A page and a field, the least number of types to list, and resources with a value there.
PLACES = [
    (f"{LISTENER}/ListenerFilter.md", "typed_config", 10, listener_filter),
    (f"{LISTENER}/Filter.md", "typed_config", 24, lambda v: chain(filters=[named(v)])),
    (f"{LISTENER}/FilterChain.md", "transport_socket", 7, lambda v: chain(transport_socket=named(v))),
    (f"{MANAGER}/HttpFilter.md", "typed_config", 62, lambda v: manager(http_filters=[named(v)])),
    ("envoy.config.route.v3/Route.md", "typed_per_filter_config", 32, per_route),
    ("envoy.config.accesslog.v3/AccessLog.md", "typed_config", 10, lambda v: manager(access_log=[named(v)])),
    (CLUSTER, "CustomClusterType.typed_config", 6, lambda v: cluster(cluster_type=named(v))),
    (CLUSTER, "transport_socket", 10, lambda v: cluster(transport_socket=named(v))),
]  # fmt: skip
UNREGISTERED = re.compile(
    r"Didn't find a registered|could not find @type|doesn't support virtual host or route"
)
# Envoy compiles these in only on request, and only for Envoy Mobile.
NOT_IN_THIS_BUILD = {"KillRequest", "EnvoyMobileHttpConnectionManager"}


@pytest.mark.parametrize(("path", "field", "count", "resources"), PLACES)
def test_envoy_takes_each_listed_type(envoy, path, field, count, resources):
    def is_unregistered(name):
        verdict = envoy_server.validate({"static_resources": resources(packed(name))})
        return UNREGISTERED.search(verdict.log)

    names = listed(envoy, path, field)
    assert len(names) >= count
    assert is_unregistered("envoy.config.cluster.v3.Cluster.OriginalDstLbConfig")
    refused = {name.rpartition(".")[2] for name in names if is_unregistered(name)}
    assert refused <= NOT_IN_THIS_BUILD


def test_envoy_reads_protocol_options_under_the_listed_name(envoy):
    section = envoy.pages[CLUSTER].section("typed_extension_protocol_options")
    keys = dict(item.text.split() for item in section.find("li"))
    example = section.find("pre")[0].text
    assert (
        f'{{"{keys["TcpProtocolOptions"]}": Tcp' in example and "name=" not in example
    )
    # Only if Envoy reads the options does it object that these need TLS.
    name = "envoy.extensions.upstreams.http.v3.HttpProtocolOptions"
    options = {keys["HttpProtocolOptions"]: packed(name, auto_config={})}
    resources = cluster(typed_extension_protocol_options=options)
    assert "ALPN" in envoy_server.validate({"static_resources": resources}).log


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


def widest_pages(reference):
    """The pages with the longest word, and with the longest line of code."""
    words, lines = {}, {}
    for path, page in reference.pages.items():
        code = "\n".join(block.text for block in page.elements if block.tag == "pre")
        words[path] = max(map(len, page.text.split()))
        lines[path] = max(map(len, code.split("\n")))
    return max(words, key=words.get), max(lines, key=lines.get)


def in_a_browser(site, queries, *paths):
    paths = [re.sub(r"README\.md$", "index.md", p)[:-2] + "html" for p in paths]
    return browse(served_as_files(site), paths, queries)


def check_envoys_site(site, *more_pages):
    best = {
        "Cluster": "envoy.config.cluster.v3/Cluster",
        "Route": "envoy.config.route.v3/Route",
        "RouteAction": "envoy.config.route.v3/RouteAction",
        "CorsPolicy": f"{CORS}/CorsPolicy",
        "set_connect_timeout": "envoy.config.cluster.v3/Cluster#connect_timeout",
    }
    pages = [ROUTE_ACTION, f"{MANAGER}/HttpFilter.md", "README.md", *more_pages]
    seen = in_a_browser(site, [*best, "idle timeout"], *pages)
    assert {query: results(seen, query)[0] for query in best} == best
    # This one is deprecated only by its comment.
    assert results(seen, "CorsPolicy")[1] == "envoy.config.route.v3/CorsPolicy"
    wanted = f"{MANAGER}/HttpConnectionManager#stream_idle_timeout"
    assert wanted in results(seen, "idle timeout")
    folded = seen["pages"][ROUTE_ACTION[:-2] + "html"]["folded"]
    assert len(folded) > 40 and max(folded) < 60  # pixels: a line or two


def test_envoys_site(envoy):
    check_envoys_site(build("zensical", envoy.package), *widest_pages(envoy))


def test_a_part_of_envoys_site_by_mkdocs(corpus, tmp_path):
    names = MANAGER, CORS, "envoy.config.cluster.v3.Cluster"
    only = [f"--only={name}" for name in names]
    package = generate(corpus / "envoy.binpb", *only, out=tmp_path / "generated")
    check_envoys_site(build("mkdocs", package))


def test_googles_widest_pages_fit_the_window(google, tmp_path):
    pages = "google.cloud.aiplatform.v1/README.md", "google.pubsub.v1/Subscriber.md"
    pages += widest_pages(google)
    # The whole site takes a minute to build, so the other pages are left out,
    # and with them the check of links.
    docs = google.package / "api-docs"
    kept = "README.md", "site.css", "site.js", *pages
    files = {f"api-docs/{path}": (docs / path).read_bytes() for path in kept}
    settings = yaml.safe_load((google.package / "mkdocs.yml").read_text("utf-8"))
    settings |= {"site_dir": "site", "nav": None, "validation": False}
    files["mkdocs.yml"] = yaml.safe_dump(settings)
    succeed(program("zensical"), "build", cwd=write_files(tmp_path, files))
    seen = in_a_browser(tmp_path / "site", ["modify_ack_deadline"], *pages)
    best = results(seen, "modify_ack_deadline")[0]
    assert best == "google.pubsub.v1/Subscriber#modifyackdeadline"
