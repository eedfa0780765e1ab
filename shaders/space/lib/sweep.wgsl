// Where a ball first meets the obstacles along a straight way, however thin they are and however they have moved.

import package::space::lib::forms::{
    FORM_KIND_GROUP, FORM_KIND_HEIGHTS, FORM_KIND_TRIANGLES, Form, forms, point_at, surface_of,
};

// A ball sinks this far into a form before it touches, and is then put back. So it slides over the seam of two.
const SKIN: f32 = 0.03;
// One whose middle starts deeper in a form than this was born there, and is let out.
const BURIED: f32 = 0.5;
// A box of a tree of triangles is its two corners, the boxes within it, and its first triangle and their count.
const BOX_WORDS: u32 = 9;

struct Touch {
    // The share of the way. It is over 1 if nothing was met.
    share: f32,
    // Less than 0 by how far it has sunk in.
    gap: f32,
    normal: vec3f,
}

struct Hit {
    touch: Touch,
    // Where the ball then is, on the form as that stands now.
    point: vec3f,
    // The form's.
    velocity: vec3f,
    tag: u32,
}

fn missed() -> Touch {
    return Touch(2.0, 0.0, vec3f(0.0));
}

// The distance to a convex form is convex along a line, so Newton's method never steps past its first root.
fn touch_convex(form: Form, start: vec3f, way: vec3f, radius: f32, buried: f32) -> Touch {
    var touch = Touch();
    for (var tries = 0; tries < 8; tries++) {
        let surface = surface_of(form, start + touch.share * way);
        let slope = dot(surface.xyz, way);
        if slope >= 0.0 || surface.w < -buried || touch.share > 1.0 {
            return missed();
        }
        touch = Touch(touch.share, surface.w - radius, surface.xyz);
        if touch.gap < 0.0 {
            break;
        }
        touch.share -= (touch.gap + SKIN) / slope;
    }
    return touch;
}

fn touch_heights(form: Form, start: vec3f, way: vec3f, radius: f32, buried: f32) -> Touch {
    let count = clamp(ceil(2.0 * length(way.xz / form.size.xz)), 1.0, 32.0);
    var gap = surface_of(form, start).w - radius;
    for (var n = 1.0; n <= count && gap + radius > -buried; n += 1.0) {
        let surface = surface_of(form, start + n / count * way);
        let next = surface.w - radius;
        if next < min(gap, 0.0) {
            let share = (n - 1.0 + max(gap, 0.0) / (gap - next)) / count;
            return Touch(share, surface_of(form, start + share * way).w - radius, surface.xyz);
        }
        gap = next;
    }
    return missed();
}

// `corners` are relative to the point.
fn lies_over(corners: mat3x3f, area: vec3f) -> bool {
    let parts =
        area * mat3x3f(cross(corners[0], corners[1]), cross(corners[1], corners[2]), cross(corners[2], corners[0]));
    return all(parts >= vec3f(-1e-4 * dot(area, area)));
}

// Either side stops it. Beside an edge the ball passes until its middle would.
fn touch_triangle(corners: mat3x3f, way: vec3f, radius: f32) -> Touch {
    let area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    let normal = area * inverseSqrt(max(dot(area, area), 1e-20)) * select(1.0, -1.0, dot(area, corners[0]) > 0.0);
    let height = -dot(normal, corners[0]);
    let fall = -dot(normal, way);
    for (var tries = 0; tries < 2 && fall > 0.0; tries++) {
        let share = max(height - select(0.0, radius, tries == 0), 0.0) / fall;
        if share <= 1.0 && lies_over(corners - mat3x3f(way, way, way) * share, area) {
            return Touch(share, height - share * fall - radius, normal);
        }
    }
    return missed();
}

// Each thread first finds its next leaf, and then all of a wave test theirs together.
fn touch_triangles(form: Form, start: vec3f, way: vec3f, radius: f32) -> Touch {
    let low = (min(start, start + way) - radius) / form.size;
    let high = (max(start, start + way) + radius) / form.size;
    let boxes = form.first + 9u * form.counts.x;
    var first = missed();
    for (var n = 0u; n < form.counts.y;) {
        var leaf = vec2u(0u);
        while n < form.counts.y && leaf.y == 0u {
            let at = boxes + BOX_WORDS * n;
            let links = vec3u(point_at(at + 6u));
            let is_near = all(high >= point_at(at)) & all(low <= point_at(at + 3u));
            leaf = links.yz * u32(is_near);
            n += 1u + select(links.x, 0u, is_near);
        }
        for (var triangle = leaf.x; triangle < leaf.x + leaf.y; triangle++) {
            let a = point_at(form.first + 9u * triangle) * form.size - start;
            let b = point_at(form.first + 9u * triangle + 3u) * form.size - start;
            let c = point_at(form.first + 9u * triangle + 6u) * form.size - start;
            let touch = touch_triangle(mat3x3f(a, b, c), way, radius);
            if touch.share < first.share {
                first = touch;
            }
        }
    }
    return first;
}

// The first form from `range.x` on whose box reaches between two corners, or else at least `range.y`.
fn next_near(range: vec2u, low: vec3f, high: vec3f) -> u32 {
    var n = range.x;
    while n < range.y {
        let is_near = all(high >= forms[n].low) & all(low <= forms[n].high);
        let is_group = forms[n].kind == FORM_KIND_GROUP;
        if is_near & !is_group {
            break;
        }
        n += 1u + select(0u, forms[n].counts.x, is_group & !is_near);
    }
    return n;
}

// The forms in `range` move for `time` meanwhile, to where they are now. Their boxes hold all of that way. One with a
// tag is only met from above.
fn sweep(range: vec2u, start: vec3f, way: vec3f, ball: f32, time: f32) -> Hit {
    let radius = max(ball, 2.0 * SKIN);
    let low = min(start, start + way) - radius;
    let high = max(start, start + way) + radius;
    var first = Hit(missed(), start + way, vec3f(0.0), 0u);
    for (var n = next_near(range, low, high); n < range.y; n = next_near(vec2u(n + 1u, range.y), low, high)) {
        let form = forms[n];
        let velocity = (form.motion * vec4f(start, 1.0)).xyz;
        let moved = velocity * time;
        let own_start = (form.to_own * vec4f(start + moved, 1.0)).xyz;
        let own_way = (form.to_own * vec4f(way - moved, 0.0)).xyz;
        let buried = BURIED + 0.25 * length(moved);
        var touch: Touch;
        if form.kind == FORM_KIND_TRIANGLES {
            touch = touch_triangles(form, own_start, own_way, radius);
        } else if form.kind == FORM_KIND_HEIGHTS {
            touch = touch_heights(form, own_start, own_way, radius, buried);
        } else {
            touch = touch_convex(form, own_start, own_way, radius, buried);
        }
        if touch.share < first.touch.share && touch.share <= 1.0 && (form.tag == 0u || touch.normal.y > 0.0) {
            touch.normal = normalize((vec4f(touch.normal, 0.0) * form.to_own).xyz);
            let point = start + mix(moved, way, touch.share) + touch.normal * clamp(-touch.gap, 0.0, SKIN);
            first = Hit(touch, point, velocity, form.tag);
        }
    }
    return first;
}
