"""Runs parts of the VR page by themselves: its logic in Node, and what needs a GPU or a sound engine in a blank tab."""

import json
import subprocess
from pathlib import Path

from served import PATIENCE_S

WEB = Path(__file__).resolve().parents[2] / "web"


def bundled(imports, body):
    """A function of `given` with this body, as an expression. `imports` maps modules of web/vr to their names."""
    lines = [f"import {{ {names} }} from '{module}';" for module, names in imports.items()]
    source = "\n".join([*lines, f"export async function run(given) {{ {body} }}"])
    command = [WEB / "node_modules" / ".bin" / "esbuild", "--bundle", "--global-name=code", "--log-level=error"]
    done = subprocess.run(command, input=source, cwd=WEB / "vr", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return f"(given => {{ {done.stdout}; return code.run(given); }})"


def in_node(imports, body, given=None):
    script = f"{bundled(imports, body)}({json.dumps(given)}).then(answer => console.log(JSON.stringify(answer)))"
    done = subprocess.run(["node"], input=script, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def in_browser(browser, imports, body, given=None):
    """A script that never answers fails the test, where Playwright's own `evaluate` would wait for ever."""
    start = f"""given => void (window.running = {bundled(imports, body)}(given).then(
        value => (window.answer = {{value}}), error => (window.answer = {{error: String(error)}})))"""
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.evaluate(start, given)
        answer = page.wait_for_function("window.answer", polling=50, timeout=1000 * PATIENCE_S).json_value()
    assert "error" not in answer, answer["error"]
    return answer["value"]


def emulated_headset():
    """A script that installs a Quest 3 as `headset`, to run before the page's own."""
    emulator = (WEB / "node_modules" / "iwer" / "build" / "iwer.min.js").read_text()
    device = "new IWER.XRDevice(IWER.metaQuest3, {stereoEnabled: true})"
    return f"{emulator}\n;window.headset = {device}; headset.installRuntime({{forceInstall: true}});"


# Gives the page a function `seen`, which tells what can be observed of it from outside.
SPY = (Path(__file__).parent / "vr_spy.js").read_text()

# Without a GPU a frame of the full hall takes seconds. With this, the page does all but the filling of triangles.
UNFILLED = (
    """
for (const name of ["drawArrays", "drawElements", "drawElementsInstanced", "clear"]) {
    WebGL2RenderingContext.prototype[name] = () => {};
}
"""
    + SPY
)
