"""Draws the pictures that the real player makes of the shows that it ships: docs/gallery, two of
the demo's tiles, and the editor's cards.    usage: gallery.py VITRINE [PICTURE...]"""
import sys

from PIL import Image, ImageOps
from shots import ROOT, SHOWS, WATER, Shot, render, scenes, stroke, tap, wave

GALLERY, CARDS = ROOT / "docs/gallery", ROOT / "assets/admin/editor/templates"
STILL_SIZE, FILM_SIZE, FILM_FPS, FILM_SECONDS = 1280, 512, 15, 3.6
CARD_SIZE, SHEET_CELL, SHEET_GAP, MOUNT = (400, 225), (520, 292), 12, "#16181d"
STILLS = {scene: f"demo/{scene}" for scene in
          "menu cafe paint pond fluid ghost teapot crop chart silk studio".split()}
COMMISSIONS = "museum", "menu-board", "photo-frame", "colouring", "reception", "shader-art"
# Stills stand in the menu for the drawings that are slow to decode: also the size at which each is
# drawn, and the part that is kept.
TILES = {
    "paint": (Shot(1.6, stroke(0, 0, 1.6, wave(0.22, 0.56, 0.5, 0.13, 2.25), lift=False)),
              "1100x1100", (0, 250, 1100, 890)),
    "pond": (Shot(1.1, tap(0, 0.1, 0.5, 0.47)), "900x900", (170, 170, 730, 730)),
}


def save_tiles(vitrine):
    for name, (shot, size, part) in TILES.items():
        picture = render(vitrine, f"demo/{name}", size, shot).crop(part)
        picture.save(SHOWS["demo"] / f"tiles/{name}.jpg", quality=85, optimize=True)


def save_film(vitrine):
    first, *rest = (render(vitrine, "demo/pond", FILM_SIZE, Shot(frame / FILM_FPS, WATER))
                    for frame in range(round(FILM_SECONDS * FILM_FPS)))
    first.save(GALLERY / "ripples.webp", save_all=True, append_images=rest, quality=45, method=5,
               duration=round(1000 / FILM_FPS), loop=0)


def save_templates(vitrine):
    def mounted(show, size):
        return ImageOps.pad(covers[show], size, Image.LANCZOS, MOUNT)

    covers = {show: render(vitrine, f"{show}/{scenes(show)[0]}", STILL_SIZE) for show in SHOWS}
    for show in SHOWS:
        mounted(show, CARD_SIZE).save(CARDS / f"{show}.webp", quality=75, method=6)
    across, down = (side + SHEET_GAP for side in SHEET_CELL)
    sheet = Image.new("RGB", (3 * across + SHEET_GAP, 2 * down + SHEET_GAP), MOUNT)
    for place, show in enumerate(COMMISSIONS):
        sheet.paste(mounted(show, SHEET_CELL),
                    (SHEET_GAP + place % 3 * across, SHEET_GAP + place // 3 * down))
    sheet.save(GALLERY / "templates.jpg", quality=85, optimize=True, progressive=True)


def main(vitrine, *names):
    others = {"tiles": save_tiles, "ripples": save_film, "templates": save_templates}
    for name in names or ["tiles", *STILLS, "ripples", "templates"]:
        print(f"  GALLERY  {name}", flush=True)
        if name in others:
            others[name](vitrine)
        else:
            render(vitrine, STILLS[name], STILL_SIZE).save(
                GALLERY / f"{name}.jpg", quality=80, optimize=True, progressive=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
