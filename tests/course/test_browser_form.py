"""Take a messy workbook through a template's form, as an analyst does each week."""

import re
import subprocess
import sys

import pytest
from club_workbook import write_workbook
from playwright.sync_api import expect
from student import CHROMIUM, RUGBYLAB, Student, laptop, server

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")

TEMPLATE = "templates/plsca.ipynb"


def test_an_analyst_gets_from_a_messy_workbook_to_a_page_on_a_phone(tmp_path):
    folder = tmp_path / "templates"
    with laptop() as page, server(tmp_path, RUGBYLAB) as address:
        write_workbook(folder / "our squad.xlsx")
        analyst = Student(page, address, TEMPLATE)
        analyst.run_until("Form")
        form = analyst.run().locator(".rugbylab-form")
        asked = form.get_by_role("alert")

        form.get_by_label("File").select_option(label="our squad.xlsx")
        expect(asked).to_contain_text("Which should be read?")
        form.get_by_role("button", name="Loads", exact=True).click()
        expect(form).to_contain_text("Squad total")  # among what was left out
        expect(form.get_by_label("Athlete")).to_have_value("player")
        expect(form.get_by_label("No.")).to_have_value("ignore")

        form.get_by_role("button", name="Make the page").click()
        expect(asked).to_contain_text("No column has the role 'outcome'")
        form.get_by_label("Jump (cm)").select_option(label="outcome")
        expect(asked).to_have_count(0)
        form.get_by_role("button", name="Save the page").click()
        expect(asked).to_contain_text("'DNP'")
        form.get_by_role("button", name="No figure").click()
        expect(form.get_by_role("status")).to_contain_text("Saved results/our squad")
        form.get_by_role("button", name="Save Excel tables").click()
        expect(form.get_by_role("status")).to_contain_text(".xlsx")

        (saved,) = folder.glob("results/*.html")
        phone = page.context.new_page()
        phone.set_viewport_size({"width": 390, "height": 844})
        phone.goto(saved.as_uri())
        findings = phone.locator("ul").first
        expect(findings).to_contain_text(
            re.compile("high speed m.*Jump|Jump.*high speed m")
        )
        assert 1 <= findings.locator("li").count() <= 3
        assert phone.evaluate("document.documentElement.scrollWidth") <= 390

    # The notebook's first cell was never touched, yet the command makes the same page.
    command = ["nbconvert", "--to", "coach", "--execute", "plsca.ipynb"]
    subprocess.run([sys.executable, "-m", *command], cwd=folder, check=True)
    assert (folder / "plsca.html").read_bytes() == saved.read_bytes()
