"""The VR page's parts, each by itself: walls, motion between frames, feet, flicker, the plan of a room, and sound."""

import base64
import struct

import numpy as np
import pytest
import shapely
from page_code import in_browser, in_node
from vr_client import RECORD, STATES


def rings_of(polygon):
    polygon = shapely.geometry.polygon.orient(polygon)
    return [list(ring.coords)[:-1] for ring in (polygon.exterior, *polygon.interiors)]


def bounds_of(polygon):
    return [[*a, *b] for ring in rings_of(polygon) for a, b in zip(ring, [*ring[1:], ring[0]], strict=True)]


def test_no_walk_leaves_the_floor_however_long_its_steps():
    spikes = [(r * np.cos(a), r * np.sin(a)) for a, r in zip(np.arange(14) * np.pi / 7, [6, 2] * 7, strict=True)]
    floor = shapely.Polygon(spikes) - shapely.Point(0.7, 0).buffer(0.4) - shapely.box(-1, -1, -0.99, 1)
    dice = np.random.default_rng(1)
    steps = np.repeat(dice.normal(size=(1000, 2)) * dice.choice([0.001, 0.03, 0.3, 5], (1000, 1)), 20, axis=0)
    places = in_node(
        {"./walls": "slide"},
        "let at = [0, 0]; return given.steps.map(step => (at = slide(given.bounds, at, step)));",
        {"bounds": bounds_of(floor), "steps": steps.tolist()},
    )
    assert shapely.intersects_xy(floor.buffer(1e-6), *np.transpose(places)).all()
    assert np.ptp(places, axis=0).min() > 10


def test_a_walker_slides_along_a_wall_and_is_stopped_by_a_row_of_people():
    row = [{"x": 1, "y": y, "state": "idle"} for y in (-0.25, 0.25)]
    along, round_one, blocked = in_node(
        {"./walls": "slide, stepAround"},
        """const among = people => {
             let at = [0, 0];
             for (let n = 0; n < 100; n++) at = stepAround(people, at, [0.02, 0]).map((step, axis) => at[axis] + step);
             return at;
           };
           return [slide(given.bounds, [1, 1], [3, -3]), among(given.row.slice(1)), among(given.row)];""",
        {"bounds": bounds_of(shapely.box(0, 0, 9, 9)), "row": row},
    )
    assert along == pytest.approx([4, 0], abs=0.005)
    assert round_one[0] > 1.7 and round_one[1] < -0.1
    assert blocked[0] < 0.8


def frame(time_s, people):
    """People are (id, slot, x, heading in degrees), a long way from the origin of their map."""
    records = np.zeros(len(people), RECORD)
    for record, (id_, slot, x, heading_deg) in zip(records, people, strict=True):
        record["id"], record["slot"], record["at"] = id_, slot, (x, 0)
        record["heading"], record["state"] = heading_deg / 360 * 65536, STATES.index("walk")
    return base64.b64encode(struct.pack("<dddI4x", time_s, 500_000, 0, len(people)) + records.tobytes()).decode()


def test_people_glide_between_frames_and_stop_soon_after_the_last():
    frames = [frame(0, [(7, 0, 0, 350), (8, 1, 5, 0)]), frame(0.1, [(7, 0, 0.1, 10), (9, 1, -5, 0)])]
    halfway, late, much_later = in_node(
        {"./frames": "Frames"},
        """const frames = new Frames([499999, 0]);
           for (const text of given) frames.add(Uint8Array.from(atob(text), c => c.charCodeAt(0)).buffer);
           return [0.05, 0.2, 9].map(time_s => structuredClone(frames.at(time_s)));""",
        frames,
    )
    assert (halfway[0]["x"], halfway[0]["vx"], np.cos(halfway[0]["heading"])) == pytest.approx((1.05, 1, 1), abs=1e-4)
    assert (halfway[1]["id"], halfway[1]["x"]) == (8, 6), "one who leaves must not fly to the next owner of their slot"
    assert [(person["id"], round(person["x"], 3)) for person in late] == [(7, 1.2)]
    assert much_later[0]["x"] < 1.5 and much_later[0]["vx"] == 0


# Speed, and turning in radians a second, of someone who stands for a second and then sets off.
GAITS = {"shuffle": (0.15, 0), "walk": (1.3, 0), "bend": (1.3, 1.2), "run": (3, 0), "turn": (0, 1)}


@pytest.fixture(scope="module")
def soles(browsers):
    """Where the GPU puts the heel and the ball of each foot: by gait, frame, foot, those two, and x, up and z."""
    places = in_browser(
        browsers("chromium"),
        {
            "three": "WebGLRenderer, Vector3, Quaternion",
            "./people/figures": "Figures",
            "./people/skeleton": "BONE_COUNT, HIP_M, boneIndex",
        },
        """const [renderer, figures] = [new WebGLRenderer(), new Figures()];
           const people = given.map((_, id) => ({id, slot: id, x: 9 * id + 9, y: 0, z: 0, vx: 0, vy: 0, heading: 0}));
           figures.reset(1, people.length);
           const bones = new Float32Array(8 * BONE_COUNT * people.length);
           return Array.from({length: 240}, (_, frame) => {
             people.forEach((person, index) => {
               const [speed, turning] = given[index].map(full => full * Math.min(Math.max(frame / 60 - 0.5, 0), 1));
               person.heading += turning / 60;
               [person.vx, person.vy] = [speed * Math.cos(person.heading), speed * Math.sin(person.heading)];
               [person.x, person.y] = [person.x + person.vx / 60, person.y + person.vy / 60];
             });
             figures.cast.advance(people, 1 / 60);
             figures.prepare(renderer, people, {x: 0, y: 0, z: 0, heading: 0, halfAngle: Math.PI}, 1e6);
             renderer.readRenderTargetPixels(figures.bones, 0, 0, 2 * BONE_COUNT, people.length, bones);
             return people.map((_, row) => [1, -1].map(side => [-0.055, 0.14].map(ahead => {
               const at = 8 * (BONE_COUNT * row + boneIndex("foot", side));
               const point = new Vector3(side * HIP_M, 0, ahead).applyQuaternion(new Quaternion().fromArray(bones, at));
               return point.multiplyScalar(bones[at + 7]).add(new Vector3().fromArray(bones, at + 4)).toArray();
             })));
           });""",
        list(GAITS.values()),
    )
    return dict(zip(GAITS, np.swapaxes(places, 0, 1), strict=True))


@pytest.mark.parametrize("gait", GAITS)
def test_a_foot_on_the_floor_does_not_skate(soles, gait):
    is_down = soles[gait][..., 1] < 0.0005
    stays_down = is_down[1:] & is_down[:-1]
    moved_m = np.linalg.norm(np.diff(soles[gait][..., ::2], axis=0), axis=-1)
    assert moved_m[stays_down].max() < 0.002
    assert soles[gait][..., 1].min() > -0.002
    steps = (np.diff(is_down.any(axis=2).astype(int), axis=0) == 1).sum(axis=0)
    assert steps.min() >= 2 and np.ptp(steps) <= 1
    assert (~is_down.any(axis=(1, 2))).any() == (gait == "run"), "only a runner has both feet off the floor"


def test_at_rest_a_small_change_of_heading_moves_no_feet_and_a_large_one_is_gradual():
    small, large = in_node(
        {"./people/gait": "Gait"},
        """return given.map(heading => {
             const [gait, still] = [new Gait(1), {x: 0, y: 0, vx: 0, vy: 0, heading: 0, state: "idle"}];
             gait.advance(still, 0);
             return Array.from({length: 180}, () => (gait.advance({...still, heading}, 1 / 60), gait.heading));
           });""",
        np.radians([40, 150]).tolist(),
    )
    assert not any(small)
    assert np.degrees(np.diff(large).max()) * 60 < 120 and np.degrees(large[-1]) == pytest.approx(150, abs=4)


def cue(time_s, lights=None, sound=None, at=None, until_s=None):
    return {"time_s": time_s, "lights": lights, "sound": sound, "at": at, "until_s": until_s}


EMERGENCY = [cue(0, "talk"), cue(2, sound="explosion"), cue(2.2, "off"), cue(5, "flicker"), cue(6, sound="alarm")]
STROBE = [cue(n / 20, ["house", "off"][n % 2]) for n in range(200)]
BOMBARDMENT = [cue(1, "flicker"), cue(0, sound="alarm"), *(cue(n * 0.13, sound="explosion") for n in range(70))]


def levels(cues):
    """Each circuit, at 200 Hz for 12 s."""
    body = "const circuits = new Circuits(given); return Array.from({length: 2400}, (_, n) => circuits.at(n / 200));"
    samples = in_node({"./circuits": "Circuits"}, body, cues)
    return {name: np.array([sample[name] for sample in samples]) for name in samples[0]}


@pytest.mark.parametrize("cues", [EMERGENCY, STROBE, BOMBARDMENT])
def test_no_script_makes_a_lamp_flash_more_than_twice_a_second(cues):
    for name, level in levels(cues).items():
        moving = np.flatnonzero(np.abs(np.diff(level)) > 1e-6)
        reversals = moving[1:][np.diff(np.sign(np.diff(level)[moving])) != 0]
        assert (np.diff(reversals) >= 49).all(), name


def test_the_lights_fail_then_flicker_back():
    house = levels(EMERGENCY)["house"]
    assert house[200] > 0.1 and house[560:1000].max() < 0.001
    assert np.count_nonzero(np.diff(house[1000:] > 0.05)) >= 7
    assert np.ptp(house[-200:]) < 0.001 and house[-1] > 0.05


# Chromium loads its head-related filters on a thread, and an offline rendering that needs them before that thread has
# started deadlocks. A live context only stays silent until then, and shares them with the others.
LOAD_HRTF = """
    const live = (window.live = new AudioContext({sampleRate: 48000}));
    const [tone, meter, samples] = [new OscillatorNode(live), new AnalyserNode(live), new Float32Array(32)];
    tone.connect(new PannerNode(live, {panningModel: "HRTF"})).connect(meter);
    tone.start();
    for (; !samples.some(Boolean); meter.getFloatTimeDomainData(samples)) await new Promise(on => setTimeout(on, 20));
"""


def test_sounds_come_on_cue_and_from_their_side(browser):
    """The listener faces north, in the open air."""
    names = ["talk", "applause", "alarm", "siren", "cries", "explosion"]
    cues = [cue(1 + 2 * n, None, name, [5 * (-1) ** n, 0, 0], 2.5 + 2 * n) for n, name in enumerate(names)]
    loudness = in_browser(
        browser,
        {"three": "PerspectiveCamera", "./sound/soundscape": "Soundscape"},
        LOAD_HRTF
        + """const context = new OfflineAudioContext(2, 13 * 48000, 48000);
           const room = {storeys: [{z_m: 0, walkable: [], height_m: null}]};
           const sounds = new Soundscape(context, {cues: given, room}, null);
           sounds.listenFrom(new PerspectiveCamera());
           for (let time_s = 0; time_s < 13; time_s += 0.25) {
             context.suspend(time_s).then(() => (sounds.playCues(time_s), context.resume()));
           }
           const heard = await context.startRendering();
           return [0, 1].map(ear => Array.from({length: 130}, (_, n) =>
             Math.hypot(...heard.getChannelData(ear).subarray(4800 * n, 4800 * (n + 1))) / Math.sqrt(4800)));""",
        cues,
    )
    for n, name in enumerate(names):
        left, right = np.array(loudness)[:, 10 + 20 * n : 25 + 20 * n].mean(axis=1)
        before = np.array(loudness)[:, 8 + 20 * n : 10 + 20 * n].max()
        near, far = (left, right) if n % 2 else (right, left)
        assert near > 1.15 * far and near > 3 * before, name


def test_every_collar_closes_against_its_neck():
    """The neck is the trunk's own upper end. The inner edge of a collar must lie within it, all round."""
    clearances_m = in_node(
        {"./people/body": "bodyTubes", "./people/cuts": "CUTS"},
        """return CUTS.flatMap(cut => {
             const [top, collar] = ["top", "collar"].map(part => bodyTubes(cut).find(tube => tube.part === part));
             const reach = ([x, , z]) => Math.hypot(x, z + 0.013);
             const gap = angle => reach(collar.rings.at(-1).at(angle)) - reach(top.rings.at(-3).at(angle));
             return collar.isAbsent ? [] : [0, 1, 2, 3].map(gap);
           });""",
    )
    assert len(clearances_m) > 80 and max(clearances_m) < 0
