// The fog that fills an area which is left alone.

import package::ink::lib::input::rules;
import package::common::noise::cloud_noise;

// Its premultiplied colour and density at a point of the area.
fn ambient_at(point: vec2f) -> vec4f {
    let cloud = cloud_noise(rules().ambient_origin + point * rules().ambient_scale);
    return rules().ambient * (1.0 + rules().ambient_variation * clamp(1.4 * cloud, -1.0, 1.0));
}
