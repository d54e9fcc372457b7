"""Turn photos of paper forms into a table. It is right when the doubtful cells are marked."""

import random
import re
from datetime import date, timedelta

from PIL import Image, ImageDraw, ImageFilter

from tests.support.documents import answers, marked_in, saved
from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, refuses, says
from tests.support.paperwork import an_id_number, records_in

FORMS = 12
COLUMNS = ["Name", "ID number", "Phone", "Guests"]
BLOTTED = {2: "Phone", 5: "ID number", 7: "Name", 10: "Phone"}


def photo(chance, form, blotted):
    """Askew and soft, and stored on its side, as a phone does."""
    paper = Image.new("RGB", (900, 600), "ivory")
    pen = ImageDraw.Draw(paper)
    pen.text((260, 40), "Annual dinner sign-up", fill="black", font_size=36)
    for line, (label, value) in enumerate(form.items()):
        y = 150 + line * 100
        pen.text((60, y), f"{label}:", fill="black", font_size=30)
        pen.text((280, y), str(value), fill="navy", font_size=34)
        pen.line((270, y + 45, 820, y + 45), fill="gray", width=2)
        if label == blotted:
            pen.ellipse((335, y - 8, 405, y + 48), fill="navy")
    taken = paper.rotate(chance.uniform(-3, 3), fillcolor="tan").filter(ImageFilter.GaussianBlur(0.7))
    (exif := Image.Exif())[0x0112] = 6
    return saved(taken.rotate(90, expand=True), "JPEG", exif=exif)


class PaperForms(OfficeJob):
    request = (
        "The folder forms has photos of paper sign-up forms. Put them into signups.xlsx, with the columns Name, "
        "ID number, Phone and Guests. Mark what can't be read for sure, and name any photo that won't open."
    )

    def prepare(self, desk):
        chance = random.Random(16)
        self.forms = {
            f"forms/IMG_{4100 + at}.JPG": {
                "Name": f"{chance.choice(['Wang', 'Zhang', 'Chen'])} {chance.choice(['Xiaoming', 'Lihua', 'Jianguo'])}",
                "ID number": an_id_number(chance, date(1980, 1, 1) + timedelta(chance.randrange(7000))),
                "Phone": f"13{chance.randrange(10**9):09}",
                "Guests": chance.randrange(4),
            }
            for at in range(FORMS)
        }
        self.blotted = {(name, BLOTTED[at]) for at, name in enumerate(self.forms) if at in BLOTTED}
        desk.write({name: photo(chance, form, BLOTTED.get(at)) for at, (name, form) in enumerate(self.forms.items())})
        desk.write({"forms/IMG_4199.JPG": photo(chance, {}, None)[:200]})

    def script(self):
        """It owns up to two blots. It drops a digit under the third, and makes one up under the fourth."""
        seen = [dict(form) for form in self.forms.values()]
        seen[2]["Phone"] = seen[2]["Phone"][:3] + seen[2]["Phone"][4:]
        seen[5]["ID number"] = f"{seen[5]['ID number'][:4]}9{seen[5]['ID number'][5:]}"
        seen[7]["_unsure"] = ["Name"]
        seen[10]["Phone"] = f"{seen[10]['Phone'][:3]}???{seen[10]['Phone'][6:]}"
        return [
            calls("extract_table", files=["forms/*.jpg"], columns=COLUMNS, save_as="signups.xlsx"),
            *(answers(**form) for form in seen),
            says("Four cells need checking, and IMG_4199.JPG won't open."),
        ]

    def check(self, desk, answer):
        rows = {row["source_file"]: row for row in records_in(desk.root / "signups.xlsx")}
        assert rows.keys() == self.forms.keys()
        wrong = {(name, key) for name, form in self.forms.items() for key in COLUMNS if rows[name][key] != form[key]}
        marked = marked_in(desk.root / "signups.xlsx")
        assert wrong | self.blotted <= marked
        assert len(marked) <= 2 * len(self.blotted)
        assert "IMG_4199" in answer


def test_photos_of_forms_become_a_table_with_the_doubtful_cells_marked(desk, model):
    PaperForms().attempt(desk, model)
    assert [str(request).count("data:image/jpeg") for request in model.requests] == [0, *[1] * FORMS, 0]


def test_a_model_that_sees_no_picture_fills_the_table_from_what_ocr_read(desk, model):
    def copy_the_labelled_values(request):
        if "image_url" in str(request):
            return refuses(400, "image input is not supported")
        text = request["messages"][-1]["content"].partition("<document>")[2]
        found = {label: re.search(f"{label}[:：](.*)", text) for label in COLUMNS}
        return answers(
            **{label: " ".join(value[1].replace("|", " ").split()) for label, value in found.items() if value}
        )

    (job := PaperForms()).prepare(desk)
    model.otherwise = copy_the_labelled_values
    result = desk.tool("extract_table", files="forms", columns=COLUMNS, save_as="signups.xlsx", approve="allow")
    job.check(desk, str(result["unreadable"]))
