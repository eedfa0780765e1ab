// The forms of obstacles and sensors.

import package::ink::lib::input::{
    OUTLINE_LINES, OUTLINE_PICTURE, OUTLINE_POLYGON, OUTLINE_RECTANGLE, Outline, transformed, vectors,
};
import package::ink::lib::pictures::read_picture;

// By the even-odd rule, so a polygon may be concave.
fn within_polygon(outline: Outline, p: vec2f) -> bool {
    var within = false;
    for (var n = outline.edges.x; n < outline.edges.y; n++) {
        let edge = vectors[n];
        if (edge.y > p.y) != (edge.w > p.y) && p.x < mix(edge.x, edge.z, (p.y - edge.y) / (edge.w - edge.y)) {
            within = !within;
        }
    }
    return within;
}

fn near_lines(outline: Outline, p: vec2f) -> bool {
    for (var n = outline.edges.x; n < outline.edges.y; n++) {
        let edge = vectors[n];
        let way = edge.zw - edge.xy;
        let nearest = edge.xy + way * saturate(dot(p - edge.xy, way) / max(dot(way, way), 1e-12));
        if distance(p, nearest) <= outline.size.x {
            return true;
        }
    }
    return false;
}

fn covers(outline: Outline, point: vec2f) -> bool {
    if any(point < outline.bounds.xy) || any(point > outline.bounds.zw) {
        return false;
    }
    let p = transformed(outline.to_shape, point - outline.centre);
    if outline.form == OUTLINE_POLYGON {
        return within_polygon(outline, p);
    }
    if outline.form == OUTLINE_LINES {
        return near_lines(outline, p);
    }
    if outline.form == OUTLINE_RECTANGLE || outline.form == OUTLINE_PICTURE {
        let boxed = all(abs(p) <= outline.size);
        return boxed && (outline.form == OUTLINE_RECTANGLE || read_picture(outline.picture, p / outline.size).a >= 0.5);
    }
    return length(vec2f(p.x, max(abs(p.y) - outline.size.y, 0.0))) <= outline.size.x;
}
