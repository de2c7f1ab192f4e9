"""A pattern that could be chance drops nothing, and an ambiguous one gets a question."""

import numpy as np
import pytest

from kmtrace import InputError
from kmtrace.tables import ReadOptions, read_table
from kmtrace.tables.patterns import are_row_numbers


def read(tmp_path, text, **options):
    (path := tmp_path / "table.csv").write_text(text, "utf-8")
    return read_table(str(path), ReadOptions(**options))


@pytest.mark.parametrize("title", ["All About Eve", "Mad Max", "Mean Streets", "Total Recall"])
def test_a_title_is_data_though_its_zeros_match_a_statistic(tmp_path, title):
    genres = np.eye(8, dtype=int)[np.arange(16) % 8]
    names = [f"Film {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    names[9] = title
    rows = [",".join([name, *map(str, row)]) for name, row in zip(names, genres, strict=True)]
    table = read(tmp_path, "\n".join(rows), columns="2-9")
    assert list(table.names) == names and table.values.tolist() == genres.tolist()


@pytest.mark.parametrize("numbers", [[*range(1, 8), *range(1, 6)], [*range(1, 8), *range(7, 12)]])
def test_row_numbers_that_start_again_or_repeat_get_a_question(tmp_path, numbers):
    rows = [f"{n},{i * 7 % 12 + 0.5},{i * 5 % 12 + 0.25}" for i, n in enumerate(numbers)]
    with pytest.raises(InputError, match="it numbers the rows"):
        read(tmp_path, "\n".join(["ind,length,width", *rows]))


def test_the_x_of_a_grid_does_not_number_the_rows():
    assert not are_row_numbers(np.tile(np.arange(1.0, 6), 3), is_first=True)


def test_a_triangle_with_its_greatest_number_on_the_edge_gets_a_question(cli, tmp_path):
    (path := tmp_path / "triangle.txt").write_text("10\n8 10\n8 9 10\n3 5 4 10\n", "utf-8")
    message = cli("hierarchy", path, status=2).stderr
    assert "--as similarities   reads 4 rows" in message
    assert "--as distances      reads 5 rows" in message
