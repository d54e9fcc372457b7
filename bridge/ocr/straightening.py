"""Turning a picture until its text is upright and level, with a camera's perspective taken out."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from bridge.layout.geometry import Box, bounding_box
from bridge.ocr.ink import EM, is_light_on_dark, on_white_paper
from bridge.ocr.models import LEGIBLE, confidence_of, find_text, read_line
from bridge.ocr.regions import Region, grown, slices_of, stretch_at
from bridge.ocr.result import Point

Matrix = NDArray[np.floating]
Colour = tuple[int, ...]

_SURVEYED_SIDE = 768  # The shorter one, in pixels.
_MOST_PIXELS = 40_000_000
_SAMPLED_LINES, _SAMPLED_POINTS = 6, 12_000


class Straightened(NamedTuple):
    picture: Image.Image
    """Dark on light, with most of its text EM pixels in size."""
    paper: Colour
    to_original: Matrix
    original_size: tuple[int, int]

    def corners_of(self, box: Box) -> tuple[Point, ...]:
        """In the original picture, clockwise from the box's top left."""
        corners = [(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)]
        return tuple((x, y) for x, y in _mapped(self.to_original, np.array(corners)).tolist())

    def is_at_edge(self, mark: Box) -> bool:
        """Whether it is only where the paper or the original picture ends."""
        around = Box(mark.x - EM / 3, mark.y - EM / 3, mark.x + EM / 3, mark.y + EM / 3)
        pairs = (self.corners_of(around), self.original_size), ([around[:2], around[2:]], self.picture.size)
        return any(not (0 < x < width and 0 < y < height) for points, (width, height) in pairs for x, y in points)


def straightened(picture: Image.Image) -> Straightened | None:
    """None, if it shows no text. It is decided on a first look at a smaller copy."""
    scale = min(_SURVEYED_SIDE / min(picture.size), 1.25)
    grey, view = _resized(picture.convert("L"), scale), np.diag([scale, scale, 1])
    cores = find_text(grey)
    if sum(core.area * np.sign(core.box.height - core.box.width * 1.2) for core in cores) > 0:
        view = np.array([[0, 1, 0], [-1, 0, grey.width], [0, 0, 1]]) @ view
        cores = find_text(grey := grey.transpose(Image.Transpose.ROTATE_90))
    if not cores:
        return None
    longest = sorted(cores, key=lambda core: -core.box.width)[: _SAMPLED_LINES * 3]
    lines = [line_at(grey, core) for core in longest[:: math.ceil(len(longest) / _SAMPLED_LINES)]]
    lines = [line.crop((0, 0, min(line.width, line.height * 7), line.height)) for line in lines]
    if sum(map(is_light_on_dark, lines)) > len(lines) / 2:
        picture, grey, lines = ImageOps.invert(picture), ImageOps.invert(grey), list(map(ImageOps.invert, lines))
    upright, inverted = ([confidence_of(read_line(line.rotate(turn))) for line in lines] for turn in (0, 180))
    if max(upright + inverted) < LEGIBLE:
        return None
    em = _usual(cores, [em_of(core) for core in cores])
    sign = -1 if sum(inverted) > sum(upright) + 0.03 * len(lines) else 1
    ends = [end for core in cores for end in (core.box[:2], core.box[2:])]
    text = _mapped(np.linalg.inv(view), np.array(ends))
    view = np.diag([sign * EM / em, sign * EM / em, 1]) @ _levelling(grey, cores, em) @ view
    return _without_desk(_seen_through(picture, view, _paper_colour(picture, text)), text)


def em_of(core: Region) -> float:
    """The size of its text. The finder draws a long line's core thinner than a word's."""
    thickness = core.area / core.box.width / math.hypot(1, core.slope)
    return thickness / float(np.interp(core.box.width / thickness, [5, 30], [0.66, 0.52]))


def line_at(grey: Image.Image, core: Region) -> Image.Image:
    """Turned level, with a margin."""
    height = em_of(core) * 1.4
    width = core.box.width * math.hypot(1, core.slope) + height / 2
    view = _shift(core.box.x, core.box.y) @ _turn(math.atan(core.slope)) @ _shift(-width / 2, -height / 2)
    size = math.ceil(width), math.ceil(height)
    return grey.transform(size, Image.Transform.AFFINE, view.ravel()[:6].tolist(), Image.Resampling.BICUBIC)


def _mapped(view: Matrix, points: Matrix) -> Matrix:
    x, y, depth = view @ np.column_stack([points, np.ones(len(points))]).T
    return np.column_stack([x / depth, y / depth])


def _levelling(grey: Image.Image, cores: list[Region], em: float) -> Matrix:
    """The view in which the ink lines up best: first into rows, and then into columns."""
    text = grown(bounding_box(core.box for core in cores), em, em, grey.size)
    paper = on_white_paper(grey)[slices_of(text)]
    rows, columns = np.nonzero(paper <= (np.percentile(paper, 0.5) + np.median(paper)) / 2)
    chance = np.random.default_rng(0)
    points = chance.choice(np.column_stack([columns + text.left, rows + text.top]), _SAMPLED_POINTS)
    points = points + chance.random(points.shape)  # Or the grid of pixels would itself line up best.
    view = _turn(-math.atan(_usual(cores, [core.slope for core in cores]))) @ _shift(*-points.mean(0))
    if text.width < 10 * em:
        return view
    reach = max(grey.size) / 2
    slope, _ = _best_fit(_mapped(view, points), em, 0.06, 0)
    view = _turn(-math.atan(slope)) @ view
    if text.height > 6 * em:
        slope, convergence = _best_fit(_mapped(view, points), em, 0.06, 0.25 / reach, least_gain=1.1)
        view = np.array([[1, 0, 0], [-slope, 1, 0], [convergence, 0, 1]]) @ view
        slope, convergence = _best_fit(_mapped(view, points)[:, ::-1], em, 0.2, 0.25 / reach, least_gain=1.5)
        view = np.array([[1, -slope, 0], [0, 1, 0], [0, convergence, 1]]) @ view
    return view


def _best_fit(points: Matrix, em: float, slopes: float, convergences: float, least_gain: float = 1) -> list[float]:
    """The slope and convergence, within these limits, of the lines along which the points lie."""
    x, y = points.T.copy()

    def sharpness(fit: Matrix, step: float) -> float:
        levels = (y - fit[0] * x) / (1 + fit[1] * x).clip(0.3) / step
        return float(np.square(np.diff(np.bincount((levels - levels.min()).astype(np.intp) + 1), append=0)).sum())

    best, limits = np.zeros(2), np.array([slopes, convergences])
    for count, step in ((10, em / 2), (2, em / 4), (2, em / 6), (2, em / 8)):
        offsets = product(*(np.unique(np.linspace(-limit, limit, 2 * count + 1)) for limit in limits))
        best, limits = max((best + offset for offset in offsets), key=lambda fit: sharpness(fit, step)), limits / count
    return list(best) if sharpness(best, step) > sharpness(np.zeros(2), step) * least_gain else [0, 0]


def _seen_through(picture: Image.Image, view: Matrix, paper: Colour) -> Straightened:
    corners = _mapped(view, np.array(list(product((0.0, picture.width), (0.0, picture.height)))))
    shrink = min(1, math.sqrt(_MOST_PIXELS / np.ptp(corners, axis=0).prod()))
    to_original = np.linalg.inv(np.diag([shrink, shrink, 1]) @ _shift(*-corners.min(0)) @ view)
    width, height = np.ceil(np.ptp(corners, axis=0) * shrink).astype(int).tolist()
    # A transform skips the pixels between its samples, and thin strokes with them.
    scale = min(1, 1.2 * math.sqrt(width * height / picture.width / picture.height))
    source = np.diag([scale, scale, 1]) @ to_original
    coefficients = (source / source[2, 2]).ravel()[:8].tolist()
    seen = _resized(picture, scale).transform(
        (width, height), Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BICUBIC, fillcolor=paper
    )
    return Straightened(seen, paper, to_original, picture.size)


def _paper_colour(picture: Image.Image, text: Matrix) -> Colour:
    """`text` holds points that lie at the ends of its lines."""
    around = grown(Box(*text.min(0), *text.max(0)), 2, 2, picture.size)
    sample = np.asarray(picture.resize((64, 64), Image.Resampling.NEAREST, around))
    return tuple(np.percentile(sample, 60, axis=(0, 1)).astype(int).tolist())


def _without_desk(view: Straightened, text: Matrix) -> Straightened:
    """Cut outside the text, where it turns dark for more than the width of a rule."""
    inside = _mapped(np.linalg.inv(view.to_original), text)
    rows, columns = slices_of(box := grown(Box(*inside.min(0), *inside.max(0)), EM, EM, view.picture.size))
    is_paper = np.asarray(view.picture.convert("L")) > np.mean(view.paper) * 0.6
    across, down = is_paper[rows].mean(0) > 0.5, is_paper[:, columns].mean(1) > 0.5
    across, down = (np.convolve(each, np.ones(EM), "full")[EM // 2 :][: len(each)] > EM / 2 for each in (across, down))
    across[columns] = down[rows] = True
    (left, right), (top, bottom) = stretch_at(box.x, across), stretch_at(box.y, down)
    picture = view.picture.crop((left, top, right, bottom))
    return view._replace(picture=picture, to_original=view.to_original @ _shift(left, top))


def _usual(cores: list[Region], values: list[float]) -> float:
    """The median, with each line counted by its length."""
    return float(np.median(np.repeat(values, [int(core.box.width) for core in cores])))


def _resized(picture: Image.Image, scale: float) -> Image.Image:
    width, height = (max(int(side * scale), 1) for side in picture.size)
    box = 0, 0, min(width / scale, picture.width), min(height / scale, picture.height)
    return picture.resize((width, height), Image.Resampling.BICUBIC, box)


def _shift(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])


def _turn(angle: float) -> Matrix:
    return np.array([[math.cos(angle), -math.sin(angle), 0], [math.sin(angle), math.cos(angle), 0], [0, 0, 1]])
