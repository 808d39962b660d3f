"""Draws the output of `tmux capture-pane -p -e` as a picture. usage: screen_to_png.py [--light] OUT.png"""
import re
import sys

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]
WIDTH, HEIGHT, MARGIN = 10, 20, 10
IS_LIGHT = "--light" in sys.argv
PAPER: Colour = (255, 255, 255) if IS_LIGHT else (24, 24, 28)
INK: Colour = (0, 0, 0) if IS_LIGHT else (225, 225, 225)
FONTS = {bold: ImageFont.truetype(f"DejaVuSansMono{'-Bold' * bold}.ttf", 16) for bold in (False, True)}
BRAILLE_DOTS = (0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)


def xterm_colour(number: int) -> Colour:
    if number >= 232:
        return (8 + 10 * (number - 232),) * 3
    red, green, blue = (0 if level == 0 else 55 + 40 * level for level in
                        ((number - 16) // 36, (number - 16) // 6 % 6, (number - 16) % 6))
    return red, green, blue


class Pen:
    def __init__(self) -> None:
        self.ink, self.paper, self.is_bold, self.is_reversed = INK, PAPER, False, False

    def obey(self, codes: list[int]) -> None:
        while codes:
            code = codes.pop(0)
            if code in (38, 48):
                colour, codes = xterm_colour(codes[1]), codes[2:]
                self.ink, self.paper = (colour, self.paper) if code == 38 else (self.ink, colour)
            self.ink = INK if code in (0, 39) else self.ink
            self.paper = PAPER if code in (0, 49) else self.paper
            self.is_bold = code == 1 or (self.is_bold and code not in (0, 22))
            self.is_reversed = code == 7 or (self.is_reversed and code not in (0, 27))

    def draw(self, canvas: ImageDraw.ImageDraw, x: int, y: int, character: str) -> None:
        ink, paper = (self.paper, self.ink) if self.is_reversed else (self.ink, self.paper)
        canvas.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), paper)
        if "\u2800" <= character <= "\u28ff":
            for bit, (column, row) in enumerate(BRAILLE_DOTS):
                if ord(character) >> bit & 1:
                    canvas.rectangle((x + 5 * column + 1, y + 5 * row + 1, x + 5 * column + 3, y + 5 * row + 3), ink)
        elif character in "▄█":
            canvas.rectangle((x, y + HEIGHT // 2 * (character == "▄"), x + WIDTH - 1, y + HEIGHT - 1), ink)
        else:
            canvas.text((x, y), character, ink, FONTS[self.is_bold])


def main() -> None:
    lines = [re.findall(r"\x1b\[[\d;]*m|.", line) for line in sys.stdin.read().splitlines()]
    columns = max(sum(len(token) == 1 for token in line) for line in lines)
    image = Image.new("RGB", (columns * WIDTH + 2 * MARGIN, len(lines) * HEIGHT + 2 * MARGIN), PAPER)
    canvas, pen = ImageDraw.Draw(image), Pen()
    for row, line in enumerate(lines):
        x = MARGIN
        for token in line:
            if len(token) > 1:
                pen.obey([int(code or 0) for code in token[2:-1].split(";")])
            else:
                pen.draw(canvas, x, MARGIN + row * HEIGHT, token)
                x += WIDTH
    image.quantize(128).save(sys.argv[-1], optimize=True)


if __name__ == "__main__":
    main()
