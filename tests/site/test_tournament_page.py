"""A tournament's page in real Chromium. It plays its replays with the book's script."""

from playwright.sync_api import expect

from course_lib.arena import round_robin
from course_tools.commands import main

STRONG, WEAK = "</script><script>alert(1)</script>", "$x$ =1 <b>{{ 2 }}"


def test_a_cell_leads_to_its_games_and_names_stay_text(browse, tmp_path):
    bots = {WEAK: "random", "third": "random", STRONG: "perfect"}
    results = round_robin("tictactoe", bots, 4, record=tmp_path / "games")
    main(["match", "--load", str(tmp_path / "games"), "--page", str(tmp_path / "class.html")])
    names, counts = list(results.ratings()), results.counts(WEAK, STRONG)

    def visit(page, url):
        page.goto(f"{url}class.html")
        expect(page.locator("#standings tbody th")).to_have_text(names)
        cell = page.locator(f'[data-pair="{names.index(WEAK)}-{names.index(STRONG)}"]')
        expect(cell.locator("small")).to_have_text(f"0–{counts[None]}–{counts[1]}")
        cell.click()
        expect(page.locator("#pair")).to_have_text(f"{WEAK} against {STRONG}")
        expect(page.locator("#games .lost")).to_have_count(counts[1])
        page.locator("#games .lost", has_text="moving second").first.click()
        expect(page.locator(".side")).to_have_text([f"X: {STRONG}", f"O: {WEAK}"])
        shapes = page.locator(".ym-shapes > *").count()
        page.get_by_role("button", name="Forward").click()
        page.keyboard.press("ArrowRight")
        expect(page.locator(".ym-moves li")).to_have_count(2)
        assert page.locator(".ym-shapes > *").count() > shapes
        page.keyboard.press("End")
        expect(page.locator(".ym-status")).to_have_text(f"{STRONG} wins.")
        page.keyboard.press("Escape")
        expect(page.locator(".ym")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

    browse(tmp_path, visit, viewport={"width": 390, "height": 800})
