"""One edit to a show.ini, a table and a page, at the usual size and at ten times that."""
import base64
import json
import subprocess

from measure import ROOT, output_of, report


def milliseconds(path, content, **edit):
    """The least of five."""
    request = json.dumps({"path": path, "bytes": base64.b64encode(content.encode()).decode(),
                          "edit": edit})
    answers = [json.loads(line) for line in subprocess.run(
        [ROOT / "build/edit-file"], input=f"{request}\n" * 5, stdout=subprocess.PIPE,
        encoding="utf-8", check=True).stdout.split("\n")[:-1]]
    assert not answers[0]["error"]
    return f"{min(answer['microseconds'] for answer in answers) / 1000:.2f} ms"


def run():
    output_of("make", "-C", ROOT, "build/edit-file")
    for count in 500, 5000:
        ini = "".join(f"; A comment.\n[scene œuvre {number}]\ntype = picture\n"
                      f"image = {number}.jpg\ncaption = Picture {number}\n"
                      f"caption[fr] = Tableau {number}\n\n"
                      for number in range(count))
        goal = "under 5 ms" * (count == 500)
        report(f"a caption, among {count} scenes", milliseconds(
            "show.ini", ini, op="set", section="œuvre 250", key="caption", values=["New"]), goal)
        report(f"moving a scene, among {count}",
               milliseconds("show.ini", ini, op="move", section="œuvre 0"), goal)
        rows = "".join(f"Tea {number};with milk;{number},50\r\n" for number in range(count))
        report(f"a cell, among {count} rows",
               milliseconds("a.csv", rows, op="cell", row=250, column=1, value="black"))
        report(f"a line, among {count} of a page",
               milliseconds("a.md", rows, op="write", text=rows.replace("Tea 250;", "")))
