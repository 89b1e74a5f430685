"""Uses a served site in Chromium, and prints what happened as JSON.

It runs in the site's own environment, as `browse.py SITE PLAN`. The plan is JSON, with
`pages` to read, `queries` to search for, and maybe a page on which to try the `controls`.
"""

import json
import shutil
import sys

from playwright.sync_api import sync_playwright

QUIET = "background-networking component-update sync quic".split()
PHONE, TABLET, DESKTOP = 390, 1024, 1440
RESULTS = "a.md-search-result__link, a[role=option]"

# With all accessors unfolded: what sticks out of the window, or scrolls inside itself.
OVERFLOWING = """async () => {
    document.querySelectorAll("article details").forEach(e => e.open = true);
    await new Promise(requestAnimationFrame);
    document.getAnimations().forEach(animation => animation.finish());
    const all = [document.documentElement, ...document.querySelectorAll("article *")];
    const scrolls = e => e == all[0] || getComputedStyle(e).overflowX == "auto";
    return all
        .filter(e => e.getBoundingClientRect().right > innerWidth + 1
            || (scrolls(e) && e.scrollWidth > e.clientWidth + 1))
        .map(e => `${e.tagName} at ${innerWidth}: ${e.textContent.slice(0, 60)}`);
}"""
FOLDED_HEIGHTS = """() => [...document.querySelectorAll("article details")]
    .map(e => e.getBoundingClientRect().height)"""
# What has the focus once the page is at rest, and whether a reader can see it.
FOCUSED = """async () => {
    await new Promise(requestAnimationFrame);
    document.getAnimations().forEach(animation => animation.finish());
    const e = document.activeElement, box = e.getClientRects()[0];
    const top = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    const areas = {menu: ".md-sidebar--primary", article: "article", header: "header"};
    return {
        name: e.ariaLabel ?? e.innerText.trim(),
        area: Object.keys(areas).find(area => e.closest(areas[area])) ?? e.tagName,
        visible: !!top && box.width > 4 && e.checkVisibility({opacityProperty: true})
            && (e.matches("[type=radio]") ? e.parentNode : e).contains(top),
    };
}"""


def resize(page, width):
    page.set_viewport_size({"width": width, "height": 900})


def read(page, address):
    page.goto(address)
    seen = {"title": page.title(), "text": page.inner_text("article"), "overflow": []}
    seen["folded"] = page.evaluate(FOLDED_HEIGHTS)
    for width in PHONE, DESKTOP:
        resize(page, width)
        seen["overflow"] += page.evaluate(OVERFLOWING)
    return seen


def type_query(page, query):
    """Types into the search box, which has the focus, and returns the results' links."""
    page.keyboard.press("Control+a")
    page.keyboard.press("Delete")
    page.wait_for_selector(RESULTS, state="detached")
    page.keyboard.insert_text(query)
    page.keyboard.press("End")
    page.wait_for_selector(RESULTS)
    return page.locator(RESULTS)


def search(page, queries):
    """The text of each query's best result, and the addresses of the first results."""
    page.keyboard.press("/")
    page.wait_for_selector("input:focus")
    seen = {}
    for query in queries:
        # Material for MkDocs heads each group of results with its page, matching or not.
        links = type_query(page, query).evaluate_all("""links => links
            .filter(a => a.checkVisibility())
            .map(a => [a.href, a.innerText, +(a.firstChild.dataset.mdScore ?? 0)])
            .sort((a, b) => b[2] - a[2])""")
        seen[query] = {"text": links[0][1], "links": [link[0] for link in links[:10]]}
    return seen


def press(page, key):
    page.keyboard.press(key)
    return page.evaluate(FOCUSED)


def tab_until(page, **wanted):
    """Each stop of the Tab key, up to the first that has the wanted name or area."""
    stops = [press(page, "Tab")]
    while not wanted.items() <= stops[-1].items():
        assert len(stops) < 200, f"Tab never reaches {wanted}"
        stops.append(press(page, "Tab"))
    return stops


def use_keyboard(page, address, width, query):
    """Tabs through the page and its menu, then searches, all without a pointer."""
    resize(page, width)
    page.goto(address)
    seen = {"page": tab_until(page, area="BODY")[:-1]}
    tab_until(page, name="Menu")
    seen["space"] = press(page, "Space")
    seen["escape"] = press(page, "Escape")
    press(page, "Enter")
    seen["menu"] = tab_until(page, area="article")
    assert press(page, "Shift+Tab")["name"] == "Search"
    if not page.locator("input:focus").count():  # A button, and not the box itself.
        press(page, "Enter")
    page.wait_for_selector("input[type=text]:focus")
    type_query(page, query)
    page.keyboard.press("Enter")
    seen["found"] = page.inner_text("article :target")
    return seen


def change_colours(page, address):
    """The page's scheme after each step, as the system's changes and the reader chooses."""

    def scheme_after_reload(system):
        page.emulate_media(color_scheme=system)
        page.goto(address)
        page.wait_for_selector("[data-md-component=palette] label:visible")
        return page.get_attribute("body", "data-md-color-scheme")

    seen = [scheme_after_reload("light"), scheme_after_reload("dark")]
    page.click("label[title='Switch to light mode']")
    seen.append(scheme_after_reload("dark"))
    tab_until(page, name="Switch to dark mode")
    press(page, "Enter")
    return [*seen, scheme_after_reload("light")]


def main(site, plan):
    seen = {"elsewhere": [], "dialogs": [], "errors": []}

    def only_the_site(route):
        seen["elsewhere"].append(route.request.url)
        route.abort()

    def dismiss(dialog):
        seen["dialogs"].append(dialog.message)
        dialog.dismiss()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[f"--disable-{feature}" for feature in QUIET],
        )
        page = browser.new_page(viewport={"width": DESKTOP, "height": 900})
        page.set_default_timeout(120_000)
        page.context.route(lambda url: not url.startswith(site), only_the_site)
        page.on("dialog", dismiss)
        page.on("pageerror", lambda error: seen["errors"].append(str(error)))
        seen["pages"] = {path: read(page, site + path) for path in plan["pages"]}
        seen["search"] = search(page, plan["queries"])
        if plan["controls"]:
            address = site + plan["controls"]
            seen["colours"] = change_colours(page, address)
            seen["keyboard"] = {
                width: use_keyboard(page, address, width, plan["queries"][0])
                for width in (PHONE, TABLET)
            }
        browser.close()
    print(json.dumps(seen))


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]))
