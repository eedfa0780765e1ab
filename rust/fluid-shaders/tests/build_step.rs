//! What the build step makes of WGSL. The runners' tests check the structs' layout against a GPU.

#[path = "../build/enums.rs"]
mod enums;
#[allow(dead_code)]
#[path = "../build/reflect.rs"]
mod reflect;
#[path = "../build/types.rs"]
mod types;

fn parsed(source: &str) -> naga::Module {
    naga::front::wgsl::parse_str(source).unwrap()
}

fn pushed(members: &str) -> Result<u32, String> {
    let inner = "struct Inner { point: vec3f }";
    reflect::push_constant_bytes(&parsed(&format!(
        "{inner} struct Call {{ {members} }} var<immediate> call: Call;"
    )))
}

#[test]
fn push_constants_must_end_on_a_multiple_of_16_bytes() {
    assert_eq!(pushed("a: vec3f, b: u32"), Ok(16));
    assert_eq!(pushed("a: u32, b: mat4x4f"), Ok(80));
    for (members, end) in
        [("a: mat4x4f, b: vec3f", 76), ("a: u32", 4), ("a: Inner", 12), ("@size(32) a: vec4f", 16)]
    {
        assert!(pushed(members).unwrap_err().contains(&format!("end at byte {end},")), "{members}");
    }
}

#[test]
fn numbers_of_other_widths_keep_their_size() {
    let source = "enable f16, wgpu_f64;
        struct Mixed { halves: array<vec3<f16>, 2>, turn: mat2x3<f16>, wide: vec2<f64>, count: atomic<u32> }
        @group(0) @binding(0) var<storage, read_write> mixed: Mixed;";
    let rust = types::shared_items(&parsed(source)).concat();
    for field in
        ["halves: [[half::f16; 4]; 2]", "turn: [[half::f16; 4]; 2]", "wide: [f64; 2]", "count: [u8; 12]"]
    {
        assert!(rust.contains(field), "{field} is not in {rust}");
    }
}

#[test]
fn an_enum_takes_its_values_from_the_constants_under_it() {
    let source = "// enum BlendMode\nconst BLEND_MODE_MIX: u32 = 0;\n// Light.\nconst BLEND_MODE_ADD_LIGHT: u32 = 1;\n\n\
                  const OTHER: u32 = 7;";
    assert_eq!(enums::declared_in(source), ["choices! { BlendMode: Mix AddLight }\n"]);
}

#[test]
#[should_panic(expected = "should be `const SHAPE_NAME: u32 = 1;`")]
fn an_enum_with_a_gap_is_refused() {
    enums::declared_in("// enum Shape\nconst SHAPE_POINT: u32 = 0;\nconst SHAPE_BOX: u32 = 2;");
}
