"""k-means on problems whose answers are known."""

from fractions import Fraction

import numpy as np
import pytest

from kmtrace import InputError, trace_kmeans


def hw1(points, centroids, threshold=1e-4, **options):
    return trace_kmeans(points, centroids, threshold=threshold, **options)


def repairs(trace):
    return [(s.iteration, s.centroid, s.instance) for s in trace if s.kind == "orphan"]


class TestHardInputs:
    def test_an_orphan(self):
        trace = hw1([0, 1, 10, 13], [0, 11, 100])
        assert [s.kind for s in trace[:5]] == ["start", "assign", "orphan", "assign", "update"]
        assert repairs(trace) == [(1, 2, 3)]
        assert (trace[2].owner, trace[2].distance) == (1, 2)
        assert trace[3].moved.tolist() == [3]
        assert trace.result["labels"] == [0, 0, 1, 2]
        assert trace.end.sums_of_squares.tolist() == [0.5, 0, 0]
        assert trace.result["distortions"][-1] == 0.5

    def test_a_repair_that_orphans_another(self):
        trace = hw1([0, 1, 10], [0, 6, 50])
        assert repairs(trace) == [(1, 2, 2), (1, 1, 1)]
        assert trace.result["labels"] == [0, 1, 2]

    @pytest.mark.parametrize("points", [[0, 0, 5, 5], [0.0, -0.0, 5, 5]])
    def test_too_few_distinct_points(self, points):
        with pytest.raises(InputError, match="2 distinct points, too few for 3 centroids"):
            hw1(points, [0, 5, 9])

    def test_labels_and_centroids_belong_to_the_same_step(self):
        assert hw1([0, 2, 3, 10], [0, 3]).result["distortions"] == [38, 53 / 2, 14 / 3, 14 / 3]
        result = hw1([0, 2, 3, 10], [0, 3], max_iter=1).result
        assert result["labels"] == [0, 1, 1, 1]
        assert result["centroids"] == [[0], [5]]
        assert result["stopped"] == "max-iter"

    def test_zero_over_zero_has_converged(self):
        assert hw1([0, 4], [0, 4]).result["distortions"] == [0, 0]

    def test_a_tie_that_doubles_hide(self):
        trace = hw1([0.1, 0.2, 0.3], [0.1, 0.3])
        assert trace[1].ties == ((1, (0, 1)),)
        assert trace.result["labels"] == [0, 0, 1]

    def test_a_tie_survives_standardizing(self):
        assert hw1([0.1, 0.2, 0.3], [0.1, 0.3], standardize=True)[1].ties == ((1, (0, 1)),)

    def test_a_near_tie_is_not_a_tie(self):
        trace = hw1([0, 0.500000000000001, 1], [0, 1])
        assert (trace[1].ties, trace[1].labels.tolist()) == ((), [0, 1, 1])

    def test_a_tie_between_fractions(self):
        assert hw1([0, 5, 10], [Fraction(10, 11), Fraction(100, 11)])[1].ties == ((1, (0, 1)),)

    def test_far_from_the_origin(self):
        result = hw1(1e9 + np.array([0, 1, 10, 11]), 1e9 + np.array([0, 11])).result
        assert (result["labels"], result["distortions"][-1]) == ([0, 0, 1, 1], 1)

    def test_a_centroid_far_beyond_the_points(self):
        assert hw1([0, 1, 10, 13], [0, 11, 1e120]).result["labels"] == [0, 0, 1, 2]

    @pytest.mark.parametrize("power", [-130, 130])
    def test_extreme_scales(self, power):
        points, start = ([float(f"{x}e{power}") for x in xs] for xs in ([1, 2, 3], [1, 3]))
        result = hw1(points, start).result
        assert result["labels"] == [0, 0, 1]
        assert result["distortions"][-1] == float(f"0.5e{2 * power}")

    @pytest.mark.parametrize(("scale", "fault"), [(1e-200, "too small"), (1e200, "too large")])
    def test_scales_that_cannot_be_squared(self, scale, fault):
        with pytest.raises(InputError, match=fault):
            hw1(np.array([1, 2, 3]) * scale, np.array([1, 3]) * scale)


class TestStopRules:
    def test_threshold_zero_ends_when_the_distortion_repeats(self):
        result = hw1([0, 2, 3, 10], [0, 3], threshold=0).result
        assert (result["iterations"], result["stopped"]) == (4, "distortion-repeated")

    def test_a_change_equal_to_the_threshold_is_not_below_it(self):
        # The first change is (38 − 26.5) / 38 = 23/76.
        assert hw1([0, 2, 3, 10], [0, 3], threshold=23 / 76).result["iterations"] == 4
        assert hw1([0, 2, 3, 10], [0, 3], threshold=0.3027).result["iterations"] == 2

    def test_converging_on_the_last_allowed_iteration_is_converging(self):
        assert trace_kmeans([0, 4], [0, 4], max_iter=2).result["stopped"] == "labels-unchanged"

    def test_labels_that_are_already_right_need_one_pass(self):
        assert trace_kmeans([0, 1, 9], labels=["b", "b", "a"]).result["iterations"] == 1


class TestPublishedExamples:
    def test_han_and_kamber(self):
        points = [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]]
        trace = trace_kmeans(points, [[2, 10], [5, 8], [1, 2]])
        assert trace.updates[0].labels.tolist() == [0, 2, 1, 1, 1, 1, 2, 1]
        assert trace.updates[0].centroids.tolist() == [[2, 10], [6, 6], [1.5, 3.5]]
        assert trace.result["labels"] == [0, 2, 1, 0, 1, 1, 2, 0]

    def test_four_medicines(self):
        trace = trace_kmeans([[1, 1], [2, 1], [4, 3], [5, 4]], [[1, 1], [2, 1]])
        assigns = [step for step in trace if step.kind == "assign"]
        published = [
            [[0, 1, 3.61, 5], [1, 0, 2.83, 4.24]],
            [[0, 1, 3.61, 5], [3.14, 2.36, 0.47, 1.89]],
            [[0.5, 0.5, 3.2, 4.61], [4.3, 3.54, 0.71, 0.71]],
        ]
        np.testing.assert_allclose([step.distances().T for step in assigns], published, atol=0.005)
        assert [s.labels.tolist() for s in assigns] == [[0, 1, 1, 1], [0, 0, 1, 1], [0, 0, 1, 1]]
        assert trace.result["centroids"] == [[1.5, 1], [4.5, 3.5]]
        assert trace.result["iterations"] == 3

    def test_introduction_to_statistical_learning(self):
        points = [[1, 4], [1, 3], [0, 4], [5, 1], [6, 2], [4, 0]]
        trace = trace_kmeans(points, labels=[0, 0, 1, 1, 0, 1])
        np.testing.assert_allclose(trace[0].centroids, [[2.667, 3], [3, 1.667]], atol=0.0005)
        assert trace.updates[0].labels.tolist() == [0, 0, 0, 1, 1, 1]
        np.testing.assert_allclose(trace[2].centroids, [[0.6667, 3.6667], [5, 1]], atol=5e-5)

    def test_zaki_and_meira(self):
        trace = trace_kmeans([2, 3, 4, 10, 11, 12, 20, 25, 30], [2, 4])
        means = [update.centroids.ravel().tolist() for update in trace.updates]
        assert means[:4] == [[2.5, 16], [3, 18], [4.75, 19.6], [7, 25]]
        assert trace.result["iterations"] == 5


class TestStarts:
    def test_named_rows_and_ids(self):
        trace = trace_kmeans([1, 2, 9], names=["Ann", "Zoë", "Cy"], start=["zoe", 2])
        assert trace[0].centroids.tolist() == [[2], [9]]

    def test_ids_that_numpy_made(self):
        for ids, centroids in ((np.array([2, 0]), [[9], [1]]), (np.int64(0), [[1]])):
            assert trace_kmeans([1, 4, 9], start=ids).start.centroids.tolist() == centroids

    def test_the_first_k(self):
        assert trace_kmeans([5, 1, 9], k=2, init="first")[0].centroids.tolist() == [[5], [1]]

    @pytest.mark.parametrize("init", ["random", "kmeans++"])
    def test_a_seed_fixes_the_draw(self, init):
        def rows(**seed):
            return trace_kmeans(range(50), k=5, init=init, max_iter=1, **seed)[0].rows

        assert rows() == rows(seed=0) != rows(seed=1)
        assert len(set(rows())) == 5

    def test_kmeans_plus_plus_draws_by_squared_distance(self):
        # After 0, the odds of 1 and 3 are 1 to 9.
        draws = [trace_kmeans([0, 1, 3], k=2, seed=s, max_iter=1)[0].rows for s in range(1500)]
        seconds = [second for first, second in draws if first == 0]
        assert len(seconds) == pytest.approx(500, abs=60)
        assert seconds.count(2) / len(seconds) == pytest.approx(0.9, abs=0.04)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([], {"k": 1}, "no points"),
        ([[1, 2], [3]], {"k": 1}, "rows of one length"),
        ([1, None], {"k": 1}, r"nan at index \[1\]"),
        ([1j], {"k": 1}, "real numbers"),
        ([[[1]]], {"k": 1}, "must be a table"),
        ([1, 2], {}, "Say how to start"),
        ([1, 2], {"k": 0}, "1 or more"),
        ([1, 2], {"k": 1.5}, "whole number"),
        ([1, 2], {"k": 10**12}, "2 distinct points"),
        ([1, 2], {"k": 1, "init": "best"}, r"first, random, kmeans\+\+ or farthest"),
        ([1, 2], {"k": 1, "threshold": -1}, "0 or more"),
        ([1, 2], {"k": 1, "threshold": float("nan")}, "finite"),
        ([1, 2], {"k": 1, "max_iter": 0}, "1 or more"),
        ([1, 2], {"k": 1, "names": ["a"]}, "1 name for 2 rows"),
        ([1, 2], {"k": 2, "centroids": [1]}, "k is 2, but the start has 1"),
        ([1, 2], {"centroids": [[1, 2]]}, "1 coordinate each, but the centroids have 2"),
        ([1, 2], {"centroids": [1], "labels": [0, 0]}, "one way to start"),
        ([1, 2], {"labels": [0]}, "1 label for 2 points"),
        ([1, 2], {"labels": [0, 0.5]}, "not 0.5"),
        ([1, 2], {"start": [2]}, "ids run from 0 to 1"),
        ([1, 2], {"start": ["Frnace"], "names": ["France", "Peru"]}, "Did you mean 'France'"),
    ],
)
def test_bad_arguments_are_named(points, options, message):
    with pytest.raises(InputError, match=message):
        trace_kmeans(points, **options)


def test_a_data_frame_gives_its_names_and_is_matched_by_column():
    class Frame(np.ndarray):
        pass

    points, start = np.array([[0, 9], [9, 0]]).view(Frame), np.array([[9, 0], [0, 9]]).view(Frame)
    points.index, points.columns, start.columns = ["A", "B"], ["x", "y"], ["y", "x"]
    trace = trace_kmeans(points, start)
    assert (trace.start.points.names, trace.result["labels"]) == (("A", "B"), [0, 1])
