"""The HTML report, in headless Chromium."""

import html
import json
import re
import shutil
import subprocess
import sys
import unittest

from tool import ToolTest

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
NAME = "</template></script><img src=x onerror=\"document.title='run'\">&amp;"

# Uses the page as a reader would, and leaves what it saw in the document.
PROBE = """<script>
const seen = {title: document.title, images: document.images.length};
seen.rows = document.querySelectorAll("#pairs tr").length;
for (const id of ["verdict", "command"]) seen[id] = document.getElementById(id).innerText;
for (const kind of ["common", "first", "second"]) seen[kind] = document.querySelectorAll("line." + kind).length;
const box = document.getElementById("search");
box.value = "ONERROR";
box.dispatchEvent(new Event("input"));
seen.found = [...document.querySelectorAll("#pairs tr")].map(row => row.cells[0].textContent);
document.body.appendChild(document.createElement("output")).textContent = JSON.stringify(seen);
</script>"""


class Report(ToolTest):
    def test_page(self):
        self.write("a", re.sub(r"\ba7\b", NAME, self.read("a")))
        self.call("match a b --report report.html --seed 5")
        page = self.read("report.html")
        self.assertNotRegex(page, r"<\w[^>]* (src|href)=|url\(|@import", "the page needs no other file")
        self.write("probed.html", page + PROBE)
        # Chromium's sandbox cannot start as root, and this page is our own.
        command = [BROWSER, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                   f"--user-data-dir={self.folder / 'profile'}", "--dump-dom", (self.folder / "probed.html").as_uri()]
        dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
        seen = json.loads(html.unescape(re.search("<output>(.*)</output>", dom).group(1)))
        self.assertIn("The graphs are related", seen.pop("verdict"))
        self.assertEqual(seen, {"title": "a against b", "images": 0, "rows": self.SIZE, "found": [NAME],
                                "command": "swanmatch match a b --report report.html --seed 5",
                                "common": 2 * (len(self.edges) - 5), "first": 5, "second": 0})


if __name__ == "__main__":
    if not BROWSER:
        print("skipped: Chromium is not installed")
        sys.exit(77)
    unittest.main()
