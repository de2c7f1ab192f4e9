"""Answering the table reader's question in the Open form, on a small terminal."""

from driving import in_asyncio, opened

from kmtrace.tui.app import KmtraceApp


def focused_line(user):
    """Return the line of the screen that has the focused field, after checking that it shows."""
    field = user.app.focused
    x, y = field.region.offset
    on_top, _ = user.app.screen.get_widget_at(x, y)
    assert field in on_top.ancestors_with_self, f"{field.id} is hidden by {on_top}"
    return user.screen.split("\n")[y]


@in_asyncio
async def test_the_focused_field_is_always_in_sight():
    async with opened(KmtraceApp.go_home) as user:
        await user.press("o")
        fields = [x for x in user.app.screen.focus_chain if x.id]  # the buttons have no id
        assert "missing" in [field.id for field in fields[16:]]
        for field in fields[1:]:
            user.app.action_focus_next()
            await user.pilot.pause()
            assert user.app.focused is field
            assert field.parent.children[0].content in focused_line(user)

        await user.pilot.resize_terminal(80, 16)
        await user.wait()
        assert fields[-1].parent.children[0].content in focused_line(user)


@in_asyncio
async def test_each_offer_has_lines_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gap.csv").write_text("x,y\n1,2\n3,\n5,6\n7,8\n")
    async with opened(KmtraceApp.go_home) as user:
        await user.press("o")
        await user.fill(file="gap.csv")
        assert user.notices[-1].split("\n")[1:] == [
            "Add one of these:",
            "• missing: drop",
            "reads 3 rows × 2 columns, starting with (1, 2)",
            "• columns: 1",
            "reads 4 rows × 1 column (x)",
        ]
