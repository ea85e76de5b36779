from itertools import pairwise
from xml.etree import ElementTree

import aurum

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "<img src=x>&\"'"


def test_names_cells_and_notes_stay_text(tmp_path):
    header = MARKUP.replace('"', '""')
    (tmp_path / f"{MARKUP}.csv").write_text(f'"{header}_id",label\n' + "".join(f"K-{i},<b>\x1b{i}\n" for i in range(60)))
    (tmp_path / "uses.csv").write_text(f'n,"{header}_id"\n' + "".join(f"{i},K-{i % 60}\n" for i in range(200)))
    with aurum.open(tmp_path) as catalog:
        table = next(table for table in catalog.tables() if MARKUP in table.name)
        note = catalog.note(table, MARKUP)
        described, routes = catalog.describe(table), catalog.join("uses", table)
        rows = catalog.sql(f"SELECT * FROM {described.sql_name}")
        results = [table, note, described, described[0], routes, routes[0].hops[0], rows, catalog.search("img")]
    for result in results:
        page = ElementTree.fromstring(result._repr_html_())
        assert MARKUP in "".join(page.itertext())
        assert not {"img", "b"} & {element.tag.removeprefix(SVG) for element in page.iter()}
        assert MARKUP in repr(result)
        assert "\x1b" not in repr(result)
    assert "the first 50 of 60" in repr(rows)


def test_a_tree_has_a_box_for_each_table_and_none_overlap(catalog):
    route = catalog.join("payments", "customers", "products", "tickets")[0]
    boxes = list(ElementTree.fromstring(route._repr_html_()).iter(SVG + "rect"))
    assert len(boxes) == len(route.hops) + 1
    spans = sorted((int(box.get("y")), int(box.get("x")), int(box.get("width"))) for box in boxes)
    assert all(y != next_y or x + width < next_x for (y, x, width), (next_y, next_x, _) in pairwise(spans))
