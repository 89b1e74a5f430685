"""Uses a served site in Chromium, and prints what happened as JSON.

It runs in the site's own environment: `browse.py SITE QUERY PAGE...`.
"""

import json
import shutil
import sys

from playwright.sync_api import sync_playwright

QUIET = "background-networking component-update sync quic".split()


def main(site, query, *paths):
    seen = {"elsewhere": [], "dialogs": [], "errors": [], "pages": {}}

    def only_the_site(route):
        if route.request.url.startswith(site):
            route.continue_()
        else:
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
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.context.route("**/*", only_the_site)
        page.on("dialog", dismiss)
        page.on("pageerror", lambda error: seen["errors"].append(str(error)))
        for path in paths:
            page.goto(site + path)
            text = page.inner_text("article")
            seen["pages"][path] = {"title": page.title(), "text": text}

        page.goto(site)
        page.click(".md-search__input")
        page.wait_for_selector(".md-search-result__meta:has-text('Type to start')")
        page.keyboard.insert_text(query)
        page.keyboard.press("End")
        # The first link of a result is its page; the next is the best section on it.
        best = page.locator(".md-search-result__item").first.locator("a").nth(1)
        seen["result"] = best.inner_text()
        best.click()
        page.wait_for_selector("h3:target")
        seen["url"] = page.url
        seen["heading"] = page.inner_text("h3:target")
        browser.close()
    print(json.dumps(seen))


if __name__ == "__main__":
    main(*sys.argv[1:])
