"""Opens every page of a site in Chromium, as a phone would, and reports what a reader could not use."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
needs_browser = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")
PHONE = 360
FLAGS = (
    *(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--hide-scrollbars",
    ),
    *("--disable-background-networking", "--disable-component-update", "--allow-file-access-from-files"),
    *("--virtual-time-budget=600000", "--dump-dom"),
)
HARNESS = """<!doctype html><pre></pre><iframe style="border: 0; width: %(width)dpx; height: %(height)dpx"></iframe>
<script>
(async () => {
  const frame = document.querySelector("iframe"), answers = [];
  for (const address of %(addresses)s) {
    await new Promise((loaded) => { frame.onload = loaded; frame.src = address; });
    await frame.contentDocument.fonts.ready;
    answers.push(((page, view) => { %(script)s })(frame.contentDocument, frame.contentWindow));
  }
  document.querySelector("pre").textContent = JSON.stringify(answers);
})();
</script>"""
INSPECTION = r"""
const all = (selector) => [...page.querySelectorAll(selector)];
const wide = page.documentElement.scrollWidth;
const cut = all(".verdict, td").filter((part) => !part.closest(".dataframe"))
  .filter((part) => part.getBoundingClientRect().right > view.innerWidth).map((part) => part.textContent);
const broken = all(".number").filter((part) => view.getComputedStyle(part).whiteSpace != "nowrap").length;
const found = {
  wide, cut, broken, ids: all("[id]").map((part) => part.id),
  links: all("[href], [src]").map((part) => part.href || part.src).filter((link) => !link.startsWith("data:")),
  blank: all("img").filter((image) => !image.naturalWidth).map((image) => image.src.slice(0, 200)),
  bad: all("code").map((part) => part.textContent).filter((code) => /^\$.*\$$/.test(code)),
};
all("pre, code, script, style").forEach((part) => part.remove());
return { ...found, text: page.body.textContent };
"""
RAW = re.compile(r"\$[^$\s][^$\n]*\$|\\[A-Za-z]{2,}|\b\d(?:\.\d+)?e[-+]\d+\b")


def evaluate(script, pages, folder, width=PHONE, height=800, dark=False):
    """What `script` returns on each page. It is the body of a function of `page` and `view`."""
    addresses = json.dumps([page if isinstance(page, str) else page.as_uri() for page in pages])
    harness = Path(folder, "harness.html")
    harness.write_text(HARNESS % {"width": width, "height": height, "addresses": addresses, "script": script})
    flags = [
        *FLAGS,
        f"--user-data-dir={folder}/profile",
        f"--blink-settings=preferredColorScheme={int(not dark)}",
    ]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    shown = subprocess.run([CHROMIUM, *flags, harness.as_uri()], capture_output=True, check=True, timeout=300)
    return json.loads(html.unescape(re.search(r"<pre>(.*?)</pre>", shown.stdout.decode(), re.DOTALL)[1]))


def faults(site, folder):
    """Of a copy of the site that has nothing beside it."""
    copy = Path(shutil.copytree(site, Path(folder, "alone", "copy")))
    pages = sorted(copy.rglob("*.html"))
    seen = dict(zip(pages, evaluate(INSPECTION, pages, folder), strict=True))
    for page, found in seen.items():
        name = page.relative_to(copy)
        if found["wide"] > PHONE:
            yield f"{name} is {found['wide']} pixels wide"
        if found["broken"]:
            yield f"{name} lets a number break"
        yield from (f"{name} cuts off {part}" for part in found["cut"])
        yield from (f"{name} cannot show {image}" for image in found["blank"])
        yield from (f"{name} has raw {raw}" for raw in [*found["bad"], *RAW.findall(found["text"])])
        for link in map(urlsplit, found["links"]):
            target = Path(unquote(link.path))
            if link.scheme == "file" and not (target.is_relative_to(copy) and target.is_file()):
                yield f"{name} links to {target}, which is not in the site"
            elif link.fragment and target in seen and unquote(link.fragment) not in seen[target]["ids"]:
                yield f"{name} links to {target.name}#{link.fragment}, which has no such place"
