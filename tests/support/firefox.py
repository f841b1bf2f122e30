#!/usr/bin/env python3
"""Starts Debian's Firefox for Playwright, which drives it through WebDriver BiDi.

Playwright opens every context with a command that Firefox ESR does not have yet, to choose light or dark colours.
This script stands between the two, answers that command itself, and passes on everything else.
"""

import asyncio
import json
import re
import sys

import websockets

MISSING = "emulation.setMediaFeaturesOverride"


async def relay(playwright: websockets.ServerConnection, address: str) -> None:
    async with websockets.connect(address, max_size=None, ping_interval=None, compression=None) as firefox:

        async def answers() -> None:
            async for message in firefox:
                await playwright.send(message)
            await playwright.close()

        answering = asyncio.create_task(answers())
        async for message in playwright:
            command = json.loads(message)
            if command["method"] == MISSING:
                await playwright.send(json.dumps({"type": "success", "id": command["id"], "result": {}}))
            else:
                await firefox.send(message)
        answering.cancel()


async def main() -> None:
    firefox = await asyncio.create_subprocess_exec("firefox-esr", *sys.argv[1:], stderr=asyncio.subprocess.PIPE)
    async for line in firefox.stderr:
        if found := re.search(r"BiDi listening on (ws://\S+)", line.decode()):
            break
    options = {"max_size": None, "ping_interval": None, "compression": None}
    async with websockets.serve(lambda peer: relay(peer, f"{found[1]}/session"), "127.0.0.1", 0, **options) as server:
        print(
            f"WebDriver BiDi listening on ws://127.0.0.1:{server.sockets[0].getsockname()[1]}",
            file=sys.stderr,
            flush=True,
        )
        await firefox.communicate()


if __name__ == "__main__":
    asyncio.run(main())
