"""A class on one server: 30 viewers each move a slider every 5 s, and one uploads ten minutes of audio.

The 30 speak Streamlit's protocol directly, since 30 browsers would load the machine more than the app does.
The run is bounded, and stays on 127.0.0.1. `python -m benchmarks.classroom [SECONDS]`
"""

import asyncio
import json
import random
import sys
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.driving import Server, Viewer, chromium, serving
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.samples import RATE, wav_bytes
from fusion_core.examples import ENROLMENT, SAME_VOICE

VIEWERS = 30
_RUNS_AGAIN = ForwardMsg.FINISHED_EARLY_FOR_RERUN
PAUSE_SECONDS = 5
LINKS = (
    "dispersion",
    "relevance",
    "lesson?step=5&guess=skip",
    "verify",
    "handsets",
    "relevance?data=simulated",
    "your_scores",
    "tour?screen=2",
    "lesson?step=8&guess=skip",
    "home",
)


@dataclass
class Record:
    waits: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)


async def rerun(socket: ClientConnection, request: BackMsg, record: Record) -> dict[str, Any]:
    """Run the page once, and return its sliders or its step, by their widget ids."""
    await socket.send(request.SerializeToString())
    sliders = {}
    while True:
        message = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(decode=False), 60))
        element = message.delta.new_element
        if element.HasField("exception"):
            record.errors.append(element.exception.message)
        elif element.HasField("bidi_component"):
            data = element.bidi_component.json
            if '"slider' in data[:40] or '"deck' in data[:40]:
                sliders[element.bidi_component.id] = json.loads(json.loads(data)["json"])
        elif message.HasField("page_info_changed"):
            request.rerun_script.query_string = message.page_info_changed.query_string
        elif message.HasField("script_finished") and message.script_finished != _RUNS_AGAIN:
            return sliders


def random_move(content: dict[str, Any], rng: random.Random) -> dict[str, Any]:
    """What a page's slider reports, or a step, which sends its whole link."""
    if content["kind"] == "slider":
        return {"value": rng.choice(content["positions"]), "dragging": False}
    slider = content["slider"]
    return {"link": content["link"] | {slider["key"]: [rng.choice(slider["values"])]}}


async def student(server: Server, number: int, seconds: float, record: Record) -> None:
    rng = random.Random(number)
    request = BackMsg()
    state = request.rerun_script
    state.page_name, _, state.query_string = LINKS[number % len(LINKS)].partition("?")
    await asyncio.sleep(rng.uniform(0, PAUSE_SECONDS))
    async with connect(
        f"{server.url.replace('http', 'ws')}/_stcore/stream", max_size=None, proxy=None
    ) as socket:
        sliders = await rerun(socket, request, record)
        for ticket in range(1, int(seconds / PAUSE_SECONDS) + 1):
            waited = record.waits[-1] if record.waits else 0
            await asyncio.sleep(max(0, rng.uniform(0.8, 1.2) * PAUSE_SECONDS - waited))
            widget, slider = rng.choice(list(sliders.items()))
            move = {**random_move(slider, rng), "ticket": ticket}
            state.widget_states.Clear()
            state.widget_states.widgets.add(id=widget, json_value=json.dumps({"event": move}))
            start = time.perf_counter()
            sliders = await rerun(socket, request, record)
            record.waits.append(time.perf_counter() - start)
            if sliders[widget]["ticket"] != ticket:
                record.errors.append(f"{slider['name']} did not take its new value")


def upload_long_recording(server: Server, record: Record) -> float:
    """Seconds from handing the `verify` page ten minutes of speech until it has answered."""
    speech = np.concatenate([read_recording(clip.path) for clip in SAME_VOICE])
    recording = wav_bytes(np.resize(speech, 600 * RATE))
    with chromium() as browser:
        viewer = Viewer(browser, server.url).open("verify?case=yours")
        zones = viewer.page.locator('input[type="file"]')
        zones.nth(0).set_input_files([clip.path for clip in ENROLMENT])
        viewer.page.get_by_role("button", name=ENROLMENT[-1].path.name).first.wait_for()
        start = time.perf_counter()
        zones.nth(1).set_input_files({"name": "long.wav", "mimeType": "audio/wav", "buffer": recording})
        viewer.page.get_by_role("button", name="long.wav, 600 s").first.wait_for()
        viewer.settle()
        seconds = time.perf_counter() - start
        record.errors += viewer.faults()
    return seconds


async def run_class(server: Server, seconds: float) -> None:
    record = Record()
    students = asyncio.gather(*(student(server, number, seconds, record) for number in range(VIEWERS)))

    async def upload() -> float:
        await asyncio.sleep(seconds / 3)
        return await asyncio.to_thread(upload_long_recording, server, record)

    uploader = asyncio.create_task(upload())
    while not students.done():
        record.megabytes.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        await asyncio.sleep(0.25)
    await students
    median, slow, slowest = np.percentile(record.waits, [50, 95, 100])
    print(f"{len(record.waits)} changes: median {median:.2f} s, 95% in {slow:.2f} s, slowest {slowest:.2f} s")
    print(f"Ten minutes of audio answered in {await uploader:.1f} s. Errors: {record.errors or 'none'}")
    fifths = ", ".join(f"{part.mean():.0f}" for part in np.array_split(record.megabytes, 5))
    print(f"Server memory: peak {max(record.megabytes):.0f} MB; by fifths of the run {fifths} MB")


if __name__ == "__main__":
    with serving() as started:
        asyncio.run(run_class(started, min(float(sys.argv[1]), 1800) if sys.argv[1:] else 60))
