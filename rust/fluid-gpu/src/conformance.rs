//! What every runner must do with each command. The tests of wgpu and of Godot both run these cases.

use std::sync::mpsc;

use bytemuck::Pod;
use fluid_shaders::runner::shared::{Awkward, CountCall};
use fluid_shaders::runner::{Kernel, PROGRAMS};
use fluid_shaders::{Binding, Dimension, Program};
use glam::{UVec2, UVec3, Vec4};

use crate::{
    AddressMode, BufferUsage, Descriptor, Format, Id, Recording, Resource, Runner, Texture, Workgroups,
};

/// Records some commands, and what is expected of them.
type Case = fn(&mut Trial);

/// The cases by name.
pub const CASES: &[(&str, Case)] = &[
    ("buffers", buffers),
    ("textures", textures),
    ("dispatches", dispatches),
    ("indirect_dispatches", indirect_dispatches),
    ("layers_and_volumes", layers_and_volumes),
    ("samples", samples),
    ("draws", draws),
    ("layouts", layouts),
    ("missing_resources", missing_resources),
];

/// The case in which a kernel does not compile, of which the runner also complains.
pub const BROKEN_KERNEL: (&str, Case) = ("broken_kernel", broken_kernel);

/// What is read back, the bytes that it should be, and where they arrive.
type Expectation = (&'static str, Vec<u8>, mpsc::Receiver<Vec<u8>>);

/// A recording, and the read-backs that check it.
#[derive(Default)]
pub struct Trial {
    recording: Recording,
    expected: Vec<Expectation>,
}

/// Runs a case twice, so that the second run meets used transients. Returns what came out wrong.
pub fn run(case: Case, runner: &mut dyn Runner) -> Vec<String> {
    let mut faults = Vec::new();
    for _ in 0..2 {
        let mut trial = Trial::default();
        case(&mut trial);
        let created: Vec<_> = trial.recording.created().collect();
        created.into_iter().for_each(|id| trial.recording.free(id));
        runner.run(&mut trial.recording);
        runner.wait();
        for (what, wanted, answer) in trial.expected {
            let got = answer.try_recv();
            faults
                .extend((got.as_ref() != Ok(&wanted)).then(|| format!("{what}: {got:?} is not {wanted:?}")));
        }
    }
    faults
}

impl Trial {
    fn expect<T: Pod>(&mut self, what: &'static str, from: impl Into<Resource>, part: u32, values: &[T]) {
        let (sender, answer) = mpsc::channel();
        self.recording.read_back(from, part, move |bytes| _ = sender.send(bytes.to_vec()));
        self.expected.push((what, bytemuck::cast_slice(values).to_vec(), answer));
    }

    fn expect_buffer<T: Pod>(&mut self, what: &'static str, from: impl Into<Resource>, values: &[T]) {
        self.expect(what, from, size_of_val(values) as u32, values);
    }

    fn transient_with<T: Pod>(&mut self, usage: BufferUsage, values: &[T]) -> Resource {
        let buffer = self.recording.transient(Descriptor::Buffer(size_of_val(values) as u32, usage));
        self.recording.upload(buffer, 0, values);
        buffer
    }

    /// In one stage, adds 3 times `amount` to a word for each workgroup of each job.
    fn count(&mut self, program: &'static Program, amount: u32, jobs: &[(Resource, Workgroups)]) {
        let factor = self.transient_with(BufferUsage::Uniform, &[3_u32, 0, 0, 0]);
        let mut stage = self.recording.stage();
        for &(counts, workgroups) in jobs {
            let call = CountCall { strides: UVec3::new(1, 2, 4), amount };
            stage.dispatch(
                program,
                workgroups,
                &call,
                |binding| if binding.group == 0 { factor } else { counts },
            );
        }
    }
}

fn floats(size: UVec3, dimension: Dimension) -> Texture {
    Texture { size, dimension, format: Format::R32Float, is_attachment: false }
}

fn buffers(trial: &mut Trial) {
    let kept = trial.recording.create(Descriptor::storage(16));
    let transient = trial.transient_with(BufferUsage::Storage, &[1_u32, 2, 3, 4]);
    trial.recording.upload_shared(kept, [5.0, 6.0, 7.0, 8.0].into());
    trial.expect_buffer("shared data", kept, &[5.0_f32, 6.0, 7.0, 8.0]);
    trial.recording.clear(kept);
    trial.recording.copy_buffer((transient, 4), (kept.into(), 8), 8);
    trial.recording.upload(transient, 4, &[9_u32]);
    trial.expect_buffer("a copy into a cleared buffer", kept, &[0_u32, 0, 2, 3]);
    trial.expect_buffer("a later upload", transient, &[1_u32, 9, 3]);
}

fn textures(trial: &mut Trial) {
    let layered = floats(UVec3::new(2, 1, 3), Dimension::D2Array);
    let (from, to) = (trial.recording.transient(layered), trial.recording.create(layered));
    for layer in 0..3 {
        trial.recording.upload(from, layer, &[layer as f32 + 0.25, layer as f32 + 0.5]);
        trial.recording.upload(to, layer, &[9.0_f32; 2]);
    }
    trial.recording.clear(to);
    trial.recording.copy_texture((from, UVec3::X), (to.into(), UVec3::Z), UVec3::new(1, 1, 2));
    for (layer, first) in (0..).zip([0.0_f32, 0.5, 1.5]) {
        trial.expect("a copy of two layers", to, layer, &[first, 0.0]);
    }

    let volume = floats(UVec3::new(1, 2, 2), Dimension::D3);
    let (from, to) = (trial.recording.create(volume), trial.recording.transient(volume));
    trial.recording.upload(from, 0, &[1.0_f32, 2.0, 3.0, 4.0]);
    trial.recording.clear(to);
    trial.recording.copy_texture((from.into(), UVec3::Z), (to, UVec3::ZERO), UVec3::new(1, 2, 1));
    trial.expect("a copy of a slice", to, 0, &[3.0_f32, 4.0, 0.0, 0.0]);
}

fn dispatches(trial: &mut Trial) {
    let [one, other] = [(); 2].map(|()| trial.transient_with(BufferUsage::Storage, &[0_u32; 8]));
    let program = Kernel::Count.program();
    trial.recording.timestamp("fluid_fx:trial");
    trial.recording.prepare(program, 1, |_| one);
    trial.count(program, 1, &[(one, UVec3::new(2, 1, 2).into()), (other, UVec3::new(1, 2, 1).into())]);
    trial.count(program, 10, &[(one, UVec3::new(1, 2, 2).into())]);
    trial.expect_buffer("two stages", one, &[33_u32, 3, 30, 0, 33, 3, 30, 0]);
    trial.expect_buffer("a dispatch beside another", other, &[3_u32, 0, 3, 0, 0, 0, 0, 0]);
}

fn indirect_dispatches(trial: &mut Trial) {
    // The GPU turns the first count from -1 into 2.
    let sizes = trial.transient_with(BufferUsage::Indirect, &[u32::MAX, 1, 2, 0]);
    let counts = trial.transient_with(BufferUsage::Storage, &[0_u32; 8]);
    let program = Kernel::Count.program();
    trial.count(program, 1, &[(sizes, UVec3::ONE.into())]);
    trial.count(program, 1, &[(counts, Workgroups::Indirect(sizes, 0))]);
    trial.count(program, 1, &[(counts, Workgroups::Indirect(sizes, 4))]);
    trial.expect_buffer("2 by 1 by 2 workgroups, and then none", counts, &[3_u32, 3, 0, 0, 3, 3, 0, 0]);
}

fn layers_and_volumes(trial: &mut Trial) {
    let size = UVec3::new(2, 1, 2);
    let mut paint = |kernel: Kernel, dimension| {
        let texture = trial.recording.transient(floats(size, dimension));
        trial.recording.stage().dispatch(kernel.program(), size, &(), |_| texture);
        texture
    };
    let (layers, volume) =
        (paint(Kernel::PaintLayers, Dimension::D2Array), paint(Kernel::PaintVolume, Dimension::D3));
    trial.expect("the second layer", layers, 1, &[100.0_f32, 101.0]);
    trial.expect("a volume", volume, 0, &[0.0_f32, 1.0, 100.0, 101.0]);
}

fn samples(trial: &mut Trial) {
    let pair = trial.recording.create(Texture::flat(UVec2::new(2, 1), Format::Rgba8Unorm));
    trial.recording.upload(pair, 0, &[[255_u8, 0, 0, 0], [0, 255, 0, 0]]);
    let results = trial.recording.transient(Descriptor::storage(64));
    let mut sample = |what, mode, texture: &dyn Fn(&Binding) -> Resource, wanted: &[Vec4]| {
        let bind = |binding: &Binding| match binding.name {
            "bilinear" => Resource::Sampler(mode),
            "samples" => results,
            _ => texture(binding),
        };
        trial.recording.stage().dispatch(Kernel::Sample.program(), UVec3::ONE, &(), bind);
        trial.expect_buffer(what, results, wanted);
    };
    let (repeat, clamp) = (AddressMode::Repeat, AddressMode::ClampToEdge);
    let gone = Resource::Texture { handle: u64::from(u32::MAX), decodes_srgb: false };
    let flat = |binding: &Binding| if binding.name == "flat" { pair } else { Id::white(binding) }.into();
    sample("white", repeat, &|binding| Id::white(binding).into(), &[Vec4::ONE; 4]);
    sample("transparent", repeat, &|binding| Id::transparent(binding).into(), &[Vec4::ZERO; 4]);
    sample("repeating", repeat, &flat, &[Vec4::X]);
    sample("clamped", clamp, &flat, &[Vec4::Y]);
    sample("a user's texture that is gone", clamp, &|_| gone, &[Vec4::ZERO; 4]);
}

fn draws(trial: &mut Trial) {
    let attachment = |format| Texture { is_attachment: true, ..Texture::flat(UVec2::new(1, 2), format) };
    let color = trial.recording.transient(attachment(Format::Rgba8Unorm));
    let depth = Resource::Kept(trial.recording.create(attachment(Format::Depth32Float)));
    trial.recording.clear(color);
    trial.recording.clear(depth);
    let draw = |trial: &mut Trial, depth, paint: Vec4| {
        let paint = trial.transient_with(BufferUsage::Uniform, &[paint]);
        trial.recording.draw(Kernel::Quad.program(), (color, depth), 3, |_| paint);
    };
    draw(trial, Some(depth), Vec4::X.with_w(0.25));
    draw(trial, Some(depth), Vec4::Y.with_w(0.75));
    draw(trial, Some(depth), Vec4::Z.with_w(0.5));
    trial.expect("the nearest of three, in the top row", color, 0, &[[0_u8, 255, 0, 255], [0; 4]]);
    draw(trial, None, Vec4::Z.with_w(0.5));
    trial.expect("a draw without depth", color, 0, &[[0_u8, 0, 255, 255], [0; 4]]);
}

fn layouts(trial: &mut Trial) {
    use glam::{IVec4, Mat4, Vec2, Vec3};
    let mut awkward =
        Awkward { triple: UVec3::Z * 8, after_triple: 9.0, aligned: 11.0, ..Default::default() };
    awkward.two_by_two = [Vec2::ZERO, Vec2::Y];
    awkward.three_by_three = [Vec4::ZERO, Vec4::ZERO, Vec4::Z * 2.0];
    awkward.three_by_two = [Vec2::ZERO, Vec2::ZERO, Vec2::Y * 3.0];
    awkward.two_by_three = [Vec4::ZERO, Vec4::Z * 4.0];
    awkward.points = [Vec4::ZERO, Vec4::ZERO, Vec4::Z * 5.0];
    awkward.nested[1][1] = IVec4::Z * 6;
    awkward.inners[1].point = Vec3::Z * 7.0;
    awkward.many[39] = 10.0;
    (awkward.four_by_four, awkward.last) = (Mat4::from_diagonal(Vec4::W * 12.0), 13.0);
    let bytes = [bytemuck::bytes_of(&awkward), &14.0_f32.to_le_bytes(), &[0; 128]].concat();
    let buffers = [
        trial.transient_with(BufferUsage::Storage, &bytes),
        trial.recording.transient(Descriptor::storage(56)),
    ];
    trial
        .recording
        .stage()
        .dispatch(Kernel::Flatten.program(), UVec3::ONE, &(), |it| buffers[it.binding as usize]);
    trial.expect_buffer(
        "each member",
        buffers[1],
        &std::array::from_fn::<_, 14, _>(|index| index as f32 + 1.0),
    );
}

fn missing_resources(trial: &mut Trial) {
    let freed = trial.recording.create(Descriptor::storage(16));
    let counts = trial.transient_with(BufferUsage::Storage, &[0_u32]);
    trial.count(Kernel::Count.program(), 1, &[(freed.into(), UVec3::ONE.into())]);
    trial.recording.free(freed);
    trial.recording.upload(freed, 0, &[1_u32]);
    trial.recording.clear(freed);
    trial.recording.copy_buffer((freed.into(), 0), (counts, 0), 4);
    trial.count(Kernel::Count.program(), 1, &[freed.into(), counts].map(|it| (it, UVec3::ONE.into())));
    trial.expect::<u32>("a freed buffer", freed, 4, &[]);
    trial.expect_buffer("the dispatch beside one that is skipped", counts, &[3_u32]);
}

fn broken_kernel(trial: &mut Trial) {
    static BROKEN: std::sync::LazyLock<Program> = std::sync::LazyLock::new(|| Program {
        name: "Broken",
        index: fluid_shaders::programs().count(),
        wgsl: "no shader",
        stages: &[(fluid_shaders::Stage::Compute, &[0; 64])],
        ..PROGRAMS[Kernel::Count as usize]
    });
    let counts = trial.transient_with(BufferUsage::Storage, &[7_u32]);
    trial.count(&BROKEN, 1, &[(counts, UVec3::ONE.into())]);
    trial.count(Kernel::Count.program(), 1, &[(counts, UVec3::ONE.into())]);
    trial.expect_buffer("what follows a kernel that did not compile", counts, &[7_u32]);
}
