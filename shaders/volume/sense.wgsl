// Reads the volume for the sensors, with a workgroup for each of their shapes.

import package::space::lib::forms::{distance_to, forms, sample_of};
import package::volume::lib::rules::{fade_at, rules};
import package::volume::lib::fields::{flow, is_solid, read_within, smoke};
import package::volume::lib::report::{REPORT_SENSORS, SENSOR_WORDS, add_to_report};

// A sample within a solid, such as a character's own obstacle, looks this many cells outwards for the air.
const FARTHEST_AIR: i32 = 48;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let form = forms[rules.sensors.x + group.x];
    var point = sample_of(form, thread);
    if distance_to(form, point) >= 0.0 {
        return;
    }
    let outwards = normalize(point - 0.5 * (form.low + form.high) + 1e-4);
    for (var n = 0; n < FARTHEST_AIR && is_solid(vec3i(floor(point))); n++) {
        point += outwards * select(1.5, 1.0, is_solid(vec3i(floor(point + outwards))));
    }
    let content = read_within(smoke, point) * fade_at(point);
    let is_inside = all(point > rules.low) && all(point < rules.high);
    let first = REPORT_SENSORS + form.tag * SENSOR_WORDS;
    add_to_report(first, form.softness * vec3f(1.0, content.xy));
    add_to_report(first + 3u, form.softness * f32(is_inside) * (read_within(flow, point).xyz + rules.wind));
}
