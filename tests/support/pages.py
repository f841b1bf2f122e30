"""What a page looks like on paper and on a phone."""

import io

import pypdf


def printed(page) -> str:
    """The words of the page as the browser prints it on A4, with single spaces between them."""
    sheets = pypdf.PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    return " ".join(word for sheet in sheets for word in sheet.extract_text().split())


def off_screen(page, selector: str) -> list[str]:
    """The text of each such element that reaches past the right edge of the window."""
    beyond = "all => all.filter(one => one.getBoundingClientRect().right > innerWidth).map(one => one.textContent)"
    return page.locator(selector).evaluate_all(beyond)
