"""A worked solution as an HTML replay, which shows one section at a time.

Start at slides.py, which writes every step into the page beforehand. player.js only chooses which
of them is seen, so without it, and on paper, the page is an ordinary document.
"""

from kmtrace.render.page.player.slides import player_frame, player_page

__all__ = ["player_frame", "player_page"]
