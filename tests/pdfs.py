"""PDFs made for tests. Their words are in the standard fonts, which they do not embed."""


def page_of(color, words="", size=(320, 180)):
    """A page with a coloured border, to its very edges, and a disc."""
    width, height = size
    return size, (f"{' '.join(f'{part / 255:.4f}' for part in color)} rg 0 0 {width} {height} re f "
                  f"1 g 12 12 {width - 24} {height - 24} re f 0.1 0.2 0.6 rg "
                  "40 30 m 40 70 100 70 100 30 c f "
                  f"0 g BT /Sans 28 Tf 24 {height - 50} Td ({words}) Tj "
                  f"/Serif 28 Tf 0 -32 Td ({words}) Tj ET")


def pdf(pages, locked=False):
    """`pages` are of (size, drawing)."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>",
               f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}"
               "/Resources<</Font<</Sans 3 0 R/Serif 4 0 R>>>>>>",
               "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
               "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>"]
    for (width, height), drawing in pages:
        objects += [f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]"
                    f"/Contents {len(objects) + 2} 0 R>>",
                    f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream"]
    text, places = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        places += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    lock = (f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"
            if locked else "")
    return (f"{text}xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{places}"
            f"trailer<</Size {len(objects) + 1}/Root 1 0 R{lock}>>\n"
            f"startxref\n{len(text)}\n%%EOF\n").encode()
