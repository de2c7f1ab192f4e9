"""What a student has in front of them for each question of a DBSCAN practice."""

from dataclasses import replace

from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Paragraph, Table, cells
from kmtrace.framework.questions.worksheets import OpenQuestion, Worksheet, behind, with_columns
from kmtrace.framework.statements import metric_in_words
from kmtrace.methods.dbscan.story import DbscanStory
from kmtrace.words import count

RULES = {
    "border": "A border point is not a core point, but is a neighbour of one.",
    "noise": "Noise is not a core point, and is not a neighbour of one.",
    "clusters": "A cluster takes the neighbours of each of its core points, and no others.",
}
HINTS = {
    "border": "Take each point that is not core. Is one of its neighbours a core point?",
    "noise": "Take each point that is not core. It is noise if none of its neighbours is core.",
    "clusters": "First join the core points that are neighbours. Then add their border points.",
}


def worksheet(story: DbscanStory, at: OpenQuestion) -> Worksheet:
    """Return the worksheet for one question of a DBSCAN run."""
    make = {"neighbours": _neighbours, "core": _core}.get(at.topic, _reach)
    spots = list(map(story.projection.spot, range(len(story.names))))
    return replace(make(story, at), spots=spots)


def _neighbours(story: DbscanStory, at: OpenQuestion) -> Worksheet:
    centre, metric = at.subject, story.space.metric
    name, near = story.names[centre], story.rules.neighbours(centre)
    distances = story.all_distances().rows[centre][1:]

    def working(row: int, _: int) -> list[Block]:
        verdict = "not more than" if row in near else "more than"
        so = f"so {story.names[row]} is {'a' if row in near else 'not a'} neighbour of {name}"
        sentence = f"{distances[row].text} is {verdict} the radius {story.eps}, {so}."
        return [*behind(distances[row]), Paragraph(sentence)]

    rule = f"The radius is {story.eps}. Neighbours are at that distance or less."
    picture = story.picture(0)
    if ring := story.ring(centre):
        series = ring, *picture.series
        title = f"The radius around {name}"
        picture = replace(picture, title=title, series=series, window=picture.extent)
    names = Table("", cells("point"), [cells(each) for each in story.names])
    return Worksheet(
        story.places() if metric else with_columns(names, cells(f"to {name}"), zip(distances)),
        [Paragraph(f"{rule} Use {metric_in_words(metric)}." if metric else rule)],
        picture,
        hints=[f"Measure from {name} to each point. One at exactly the radius is a neighbour too."],
        working=working,
        measure=(lambda row, _: numbers.decimal(story.space.distance(centre, row), 2))
        if metric
        else None,
        ticked=[centre],
    )


def _neighbourhoods(story: DbscanStory) -> Table:
    rows = [
        cells(name, ", ".join(story.members(story.rules.neighbours(row))))
        for row, name in enumerate(story.listed)
    ]
    return Table("", cells("point", "neighbours"), rows)


def _core(story: DbscanStory, at: OpenQuestion) -> Worksheet:
    least, counts = story.trace.start.min_points, story.trace.counts

    def working(row: int, _: int) -> list[Block]:
        has = f"{story.listed[row]} has {count(int(counts[row]), 'neighbour')}, counting itself"
        if story.is_core[row]:
            return [Paragraph(f"{has}. That is at least {least}, so it is a core point.")]
        return [Paragraph(f"{has}. That is fewer than {least}, so it is not a core point.")]

    return Worksheet(
        _neighbourhoods(story),
        [Paragraph(f"A core point has at least {count(least, 'neighbour')}, counting itself.")],
        story.picture(0),
        hints=["Count the names in each row. The point itself is one of them."],
        working=working,
        measure=lambda row, _: str(counts[row]),
    )


def _reach(story: DbscanStory, at: OpenQuestion) -> Worksheet:
    """Return the worksheet for the border points, the noise or the clusters."""
    labels = story.labels(len(story) - 1)

    def working(row: int, _: int) -> list[Block]:
        name = story.listed[row]
        cores = [x for x in story.rules.neighbours(row) if story.is_core[x] and x != row]
        own = story.named(x for x in cores if labels[x] == labels[row])
        if story.is_core[row] and at.topic != "clusters":
            text = f"{name} is a core point, so it is neither a border point nor noise."
        elif story.is_core[row] and not cores:
            text = f"{name} is the only core point among its neighbours, so it starts a cluster."
        elif not cores:
            text = f"{name} is not a core point or a neighbour of one, so it is noise."
        elif at.topic == "clusters":
            text = f"{name} is a neighbour of {own} (core), so they are in one cluster."
        else:
            text = f"{name} is a border point: it is not core, but is a neighbour of {own}."
        return [Paragraph(text)]

    rule = RULES[at.topic]
    if at.topic == "clusters" and not at.task.any_tie:
        rule += " Visit the points in order: a border point stays in the first cluster to reach it."
    kinds = [cells("core" if is_core else "") for is_core in story.is_core]
    return Worksheet(
        with_columns(_neighbourhoods(story), cells("kind"), kinds),
        [Paragraph(rule)],
        story.picture(1),
        hints=[HINTS[at.topic]],
        working=working,
    )
