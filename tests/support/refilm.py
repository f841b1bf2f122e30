"""Video as it really comes. Each recipe takes a clean clip and a folder, writes the same footage there in another form,
and returns the arguments that give it to `throng analyze`."""

import json
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

H264 = ["-c:v", "libx264", "-preset", "superfast", "-crf", "18"]
RECIPES = {}


@dataclass
class Source:
    path: Path
    width: int
    height: int
    fps: int
    frames: int

    @classmethod
    def of(cls, path):
        command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", path]
        stream = json.loads(subprocess.check_output(command))["streams"][0]
        fps = int(stream["r_frame_rate"].removesuffix("/1"))
        return cls(path, stream["width"], stream["height"], fps, int(stream["nb_frames"]))


def ffmpeg(*words):
    """The last word is the file to write, which is returned."""
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, words)], check=True)
    return words[-1]


def recode(source, path, *words, filters="null"):
    return ffmpeg("-i", source.path, "-vf", filters, *H264, *words, path)


def figures(program, arguments, scene, run):
    """What is compared. The scene needs a line."""
    command = [program, "analyze", *arguments, "--scene", scene, "-o", run, "--force"]
    subprocess.run(
        [*map(str, command), "--only", "counts,tracks,flows,measures"], check=True, stdout=subprocess.DEVNULL
    )
    summary = json.loads((run / "run.json").read_text())["summary"]
    flows = json.loads((run / "flows.json").read_text())["flows"]
    lines = json.loads((run / "measures.json").read_text())["lines"]
    moving = sum(flow["people"] for flow in flows)
    return {
        "duration": summary["duration_s"],
        "count": summary["people_mean"],
        "tracks": summary["people_tracked"],
        "speed": summary["speed_median_m_s"],
        "slow": summary["speed_slow_m_s"],
        "fast": summary["speed_fast_m_s"],
        "crossings": sum(line["forward"] + line["backward"] for line in lines),
        "flows": len(flows),
        "flow speed": sum(flow["people"] * flow["speed_m_s"] for flow in flows) / moving if moving else None,
    }


def recipe(make):
    RECIPES[make.__name__] = make
    return make


def plain(name, suffix, *words, filters="null"):
    RECIPES[name] = lambda source, folder: [recode(source, folder / f"{name}.{suffix}", *words, filters=filters)]


def turned(name, filters, matrix):
    """Stored as `filters` leave it, with the display matrix (a, b, c, d) of MP4 that undoes that."""

    def make(source, folder):
        path = recode(source, folder / f"{name}.mp4", filters=filters)
        content = bytearray(path.read_bytes())
        a, b, c, d = (value << 16 for value in matrix)
        struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, a, b, 0, c, d)
        path.write_bytes(content)
        return [path]

    RECIPES[name] = make


def halves(source, folder, suffix, *words, filters="null"):
    """Two files in one. The words and filters apply to the second half."""
    middle = source.frames // 2
    first = recode(source, folder / f"first.{suffix}", "-frames:v", middle)
    rest = f"trim=start_frame={middle},setpts=PTS-STARTPTS,{filters}"
    second = recode(source, folder / f"second.{suffix}", "-r", source.fps, *words, filters=rest)
    (folder / f"both.{suffix}").write_bytes(first.read_bytes() + second.read_bytes())
    return [folder / f"both.{suffix}"]


plain("encoded_again", "mp4")
turned("rotated_90", "transpose=cclock", (0, 1, -1, 0))
turned("rotated_180", "hflip,vflip", (-1, 0, 0, -1))
turned("rotated_270", "transpose=clock", (0, -1, 1, 0))
turned("mirrored", "hflip", (-1, 0, 0, 1))
turned("mirrored_90", "transpose=cclock_flip", (0, 1, 1, 0))
turned("mirrored_180", "vflip", (1, 0, 0, -1))
turned("mirrored_270", "transpose=clock_flip", (0, -1, -1, 0))
turned("rotated_with_wide_pixels", "transpose=cclock,scale=iw*2/3:ih,setsar=3/2", (0, 1, -1, 0))
plain("wide_pixels", "mp4", filters="scale=iw*3/4:ih,setsar=4/3")
plain("tall_pixels", "mkv", filters="scale=iw:ih/2,setsar=1/2")
plain("odd_size", "mkv", filters="format=yuv444p,scale=iw-1:ih-1")
plain("grey", "mkv", filters="format=gray")
plain("ten_bit", "mp4", filters="format=yuv422p10le")
plain("full_range", "mp4", filters="format=yuvj420p")
plain("rgb", "mkv", "-c:v", "libx264rgb", filters="format=rgb24")
plain("h265", "mp4", "-c:v", "libx265", "-x265-params", "log-level=error")
plain("mjpeg", "avi", "-c:v", "mjpeg", "-q:v", 3)
plain("raw_h264", "h264")
plain("variable_rate", "mp4", "-vsync", "vfr", filters="select='lt(t,3)+gt(random(0),0.25)'")


@recipe
def interlaced(source, folder):
    """Each field shows its own moment, if the clip has frames enough for that."""
    fields = "interlace=lowpass=0" if source.fps >= 20 else "setfield=tff"
    return [recode(source, folder / "interlaced.ts", "-flags", "+ilme+ildct", filters=fields)]


@recipe
def raw_without_a_rate(source, folder):
    return [recode(source, folder / "camera.mjpeg", "-c:v", "mjpeg", "-q:v", 3), "--fps", source.fps]


@recipe
def rate_misstated(source, folder):
    return [ffmpeg("-r", 60, "-i", source.path, *H264, folder / "fast.avi"), "--fps", source.fps]


@recipe
def rate_misstated_in_the_header_alone(source, folder):
    path = recode(source, folder / "header.mkv")
    usual = struct.pack(">I", 10**9 // source.fps)
    path.write_bytes(
        path.read_bytes().replace(b"\x23\xe3\x83\x84" + usual, b"\x23\xe3\x83\x84" + struct.pack(">I", 10**7))
    )
    return [path]


@recipe
def clock_leaps_ahead(source, folder):
    leap = f"setpts='PTS+gte(N,{source.frames // 2})*3600/TB'"
    return [recode(source, folder / "leap.mp4", "-vsync", "vfr", filters=leap)]


@recipe
def clock_leaps_ahead_in_a_broadcast(source, folder):
    return halves(source, folder, "ts", "-output_ts_offset", 3600)


@recipe
def clock_starts_again(source, folder):
    return halves(source, folder, "ts")


@recipe
def size_changes(source, folder):
    return halves(source, folder, "h264", filters="scale=iw*3/2:ih*3/2")


@recipe
def repeated_frames(source, folder):
    return [recode(source, folder / "repeated.mp4", "-g", 50, filters="fps=30")]


@recipe
def sound_first(source, folder):
    sound = ["-f", "lavfi", "-i", f"sine=d={source.frames / source.fps + 3}:r=8000"]
    return [ffmpeg(*sound, "-i", source.path, "-map", 0, "-map", 1, "-c:v", "copy", folder / "sound.mkv")]


@recipe
def cover_first(source, folder):
    cover = ffmpeg("-f", "lavfi", "-i", "testsrc=s=1280x960", "-frames:v", 1, folder / "cover.jpg")
    return [ffmpeg("-i", cover, "-i", source.path, "-map", 0, "-map", 1, "-c", "copy", folder / "cover.mkv")]


@recipe
def frames_without_padding(source, folder):
    (folder / "frames").mkdir()
    ffmpeg("-i", source.path, "-q:v", 3, folder / "frames" / "%d.jpg")
    return [folder / "frames", "--fps", source.fps]
