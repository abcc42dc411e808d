"""Opens a report in headless Chromium, then uses its explorer by keyboard, mouse and touch.

    python3 tests/cli/browse_report.py PAGE < a sentence that is the page's title and its first example

The page's last example has 60 words.

Chromium is driven through its DevTools protocol on a pair of pipes, so this needs no package and no port.
"""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs
import contextlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-back-forward-cache",
    "--log-level=3",
    "--remote-debugging-pipe",
]


class Page:
    def __init__(self, process):
        self.process = process
        self.events = []
        self.session = {}
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network"):
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)

    def receive(self):
        message = bytearray()
        while (byte := self.process.stdout.read(1)) != b"\0":
            assert byte, "Chromium has ended"
            message += byte
        return json.loads(message)

    def send(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (answer := self.receive()):
            self.events.append(answer)
        assert "result" in answer, answer
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, url):
        self.load("Page.navigate", url=url)

    def go_back(self):
        history = self.send("Page.getNavigationHistory")
        self.load(
            "Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"]
        )

    def load(self, method, **params):
        self.events.clear()
        self.send(method, **params)
        while not self.seen("Page.loadEventFired"):
            self.events.append(self.receive())

    def value(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def resize(self, width, height):
        self.send(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def prefer(self, scheme):
        self.send("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def box(self, selector):
        return self.value(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")

    def place_of(self, selector):
        self.value(f"document.querySelector('{selector}').scrollIntoView({{block: 'nearest'}})")
        box = self.box(selector)
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def each(self, selector, expression):
        return self.value(f"[...document.querySelectorAll('{selector}')].map(it => {expression})")

    def is_in_view(self, selector):
        box = self.box(selector)
        top = f"document.elementFromPoint({box['x'] + box['width'] / 2}, {box['y'] + box['height'] / 2})"
        return self.value(f"document.querySelector('{selector}').contains({top})")

    def point_at(self, selector):
        self.send("Input.dispatchMouseEvent", type="mouseMoved", **self.place_of(selector))

    def click(self, selector):
        for kind in ("mousePressed", "mouseReleased"):
            self.send(
                "Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **self.place_of(selector)
            )

    def touch(self, selector, swipe=0):
        start = self.place_of(selector)
        self.send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[start])
        for up in range(10, swipe, 10):
            self.send(
                "Input.dispatchTouchEvent", type="touchMove", touchPoints=[start | {"y": start["y"] - up}]
            )
        self.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.value("new Promise(done => setTimeout(done, 200))")  # the click comes later

    def press(self, key, code):
        for kind in ("rawKeyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)


@contextlib.contextmanager
def browser():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # Chromium reads descriptor 3 and writes descriptor 4.
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >&2', "sh", *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield Page(process)
            finally:
                process.terminate()


def check_text(page, sentence):
    assert page.value("document.title") == sentence
    assert page.value("[...document.querySelectorAll('dd')].map(dd => dd.textContent)").count(sentence) == 2
    assert page.value("[document.scripts.length, document.images.length]") == [2, 0]
    assert "".join(page.each(".source button", "it.textContent")) == sentence.replace(" ", "") + "</s>"


def word(side, index):
    return f".words.{side} button:nth-child({index + 1})"


def shades(page, side):
    return page.each(f".{side} button", "parseFloat(it.style.getPropertyValue('--weight'))")


def chosen(page):
    return [
        (side, index)
        for side in ("source", "target")
        for index, marked in enumerate(page.each(f".{side} button", "it.matches('.chosen')"))
        if marked
    ]


def shown_map(page):
    """The alignment that the menu names, which must be the one that is shown."""
    maps = json.loads(page.value("document.getElementById('alignments').textContent"))[0]["maps"]
    named = maps[page.value("document.getElementById('sentence').selectedIndex")]
    assert page.each(".source button", "it.textContent") == named["source"]
    return named


def choose_last_sentence(page):
    page.value("document.getElementById('sentence').focus()")
    page.press("End", 35)
    assert len(shown_map(page)["source"]) > 60
    return shown_map(page)


def check_mouse(page):
    weights = choose_last_sentence(page)["weights"]
    page.point_at(word("source", 2))
    assert chosen(page) == [("source", 2)]
    assert shades(page, "target") == [row[2] for row in weights]
    page.click(word("target", 1))
    page.point_at(word("source", 3))
    assert chosen(page) == [("target", 1)]
    assert shades(page, "source") == weights[1]
    page.click(word("target", 1))  # lets go
    page.point_at(word("source", 3))
    assert chosen(page) == [("source", 3)]


def check_keyboard(page):
    shown = choose_last_sentence(page)
    assert page.each(".words button", "it.tabIndex").count(0) == 2
    page.press("Tab", 9)
    page.press("Home", 36)
    page.press("ArrowRight", 39)
    assert chosen(page) == [("target", 1)]
    assert shades(page, "source") == shown["weights"][1]
    assert page.each(".readout", "it.textContent")[0].startswith(f"To write “{shown['target'][1]}”")
    page.press("ArrowDown", 40)
    assert chosen(page) == [("source", shown["weights"][1].index(max(shown["weights"][1])))]


def check_phone(page):
    page.resize(390, 720)
    page.send("Emulation.setTouchEmulationEnabled", enabled=True)
    weights = choose_last_sentence(page)["weights"]
    page.value("document.querySelector('.panel').scrollIntoView()")
    page.touch(word("target", 1))
    assert chosen(page) == [("target", 1)]
    assert page.is_in_view(".readout")
    assert page.is_in_view(word("source", weights[1].index(max(weights[1]))))
    page.touch(word("source", 30), swipe=60)
    assert chosen(page) == [("target", 1)]

    assert page.each(".key", "it.textContent")[0].endswith("0%100%")
    assert "</s> marks" in page.each(".help", "it.textContent")[0]
    page.each(".matrix tr:nth-child(2)", "it.style.height = '900px'")  # as if the translation were long
    page.value("document.querySelector('.matrix').scrollIntoView()")
    page.value("document.querySelector('.matrix').scrollTo(9999, 9999)")
    assert min(page.each(".matrix", "Math.min(it.scrollLeft, it.scrollTop)")) > 0
    assert page.is_in_view(".matrix tr:first-child th:last-child")
    assert page.is_in_view(".matrix tr:last-child th")


def check_back(page):
    choose_last_sentence(page)
    page.open("about:blank")
    page.go_back()
    shown_map(page)


def check_looks(page):
    page.resize(360, 740)
    assert page.value("document.documentElement.scrollWidth") <= 360
    for scheme, background in (("light", "rgb(255, 255, 255)"), ("dark", "rgb(13, 17, 23)")):
        page.prefer(scheme)
        assert page.value("getComputedStyle(document.body).backgroundColor") == background


if __name__ == "__main__":
    url = Path(sys.argv[1]).resolve().as_uri()
    with browser() as page:
        page.resize(1100, 800)
        page.open(url)
        check_text(page, sys.stdin.read())
        check_mouse(page)
        check_keyboard(page)
        check_phone(page)
        check_looks(page)
        assert page.seen("Runtime.exceptionThrown") == []
        assert [each["request"]["url"] for each in page.seen("Network.requestWillBeSent")] == [url]
        check_back(page)
