"""What a caption, a button and the open panel add to a frame of the spotlight."""
import shutil

from measure import DEMO, report, scene_figures, scratch

SCENE = "[scene a]\ntype = reveal\nimage = painting.svg\nfit = cover\npaint = spotlight\n"
CAPTION = "caption = Paint the harbour with your finger\nbutton = Read more -> next\n"


def cpu(keys, *arguments):
    folder = scratch()
    shutil.copy(DEMO / "painting.svg", folder)
    (folder / "show.ini").write_text(SCENE + keys)
    return min(scene_figures(folder, *arguments)["cpu_ms_per_frame"] for _ in range(3))


def run():
    report("caption and button: CPU a frame, over the bare scene's",
           f"{cpu(CAPTION) / cpu(''):.2f}x")
    opening = scratch() / "opening.txt"
    opening.write_text("0 down 0 0.97 0.05\n0.05 up 0\n")
    whole = "--full-redraw", "--input", opening, "--seconds", 2
    report("the same and an open panel, with the whole screen repainted",
           f"{cpu(CAPTION + 'panel = yes', *whole) / cpu('', *whole):.2f}x")
