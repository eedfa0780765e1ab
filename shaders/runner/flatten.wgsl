// For the runners' tests: reads the last number of each member, to show where the GPU finds it.

struct Inner {
    point: vec3f,
}

struct Awkward {
    first: f32,
    two_by_two: mat2x2f,
    three_by_three: mat3x3f,
    three_by_two: mat3x2f,
    two_by_three: mat2x3f,
    points: array<vec3f, 3>,
    nested: array<array<vec3i, 2>, 2>,
    inners: array<Inner, 2>,
    triple: vec3u,
    after_triple: f32,
    many: array<f32, 40>,
    @align(128) aligned: f32,
    four_by_four: mat4x4f,
    @size(48) wide: f32,
    last: f32,
    rest: array<f32>,
}

@group(0) @binding(0) var<storage> awkward: Awkward;
@group(0) @binding(1) var<storage, read_write> numbers: array<f32>;

@compute @workgroup_size(1)
fn main() {
    numbers[0] = awkward.two_by_two[1].y;
    numbers[1] = awkward.three_by_three[2].z;
    numbers[2] = awkward.three_by_two[2].y;
    numbers[3] = awkward.two_by_three[1].z;
    numbers[4] = awkward.points[2].z;
    numbers[5] = f32(awkward.nested[1][1].z);
    numbers[6] = awkward.inners[1].point.z;
    numbers[7] = f32(awkward.triple.z);
    numbers[8] = awkward.after_triple;
    numbers[9] = awkward.many[39];
    numbers[10] = awkward.aligned;
    numbers[11] = awkward.four_by_four[3].w;
    numbers[12] = awkward.last;
    numbers[13] = awkward.rest[0];
}
