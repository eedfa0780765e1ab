//! A list of commands, and the ways to add to it.

use std::sync::Arc;

use bytemuck::Pod;
use fluid_shaders::{Binding, Group, Program};
use glam::UVec3;

use crate::{Bytes, Call, Command, Descriptor, Id, Reader, Resource, Span, Workgroups};

/// GPU work in order. It keeps its memory when it is emptied, so that a frame allocates nothing.
#[derive(Default)]
pub struct Recording {
    commands: Vec<Command>,
    resources: Vec<Resource>,
    data: Vec<u8>,
    transients: Vec<Descriptor>,
    changes: Vec<(Id, Change)>,
    dispatches: usize,
}

/// What a recording does to a texture that is shown. A host that shows copies of textures needs to know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// It holds a new picture.
    Painted,
    /// It is transparent.
    Emptied,
    /// It holds the picture of another texture, at its own size.
    ResampledFrom(Id),
}

/// Dispatches that need nothing of each other, and so may run at once. They wait for all that came before.
pub struct Stage<'a> {
    recording: &'a mut Recording,
    is_empty: bool,
}

impl Stage<'_> {
    /// Runs a kernel with the resource that `bind` gives for each binding. A kernel without push constants ignores
    /// `push_constants`.
    pub fn dispatch(
        &mut self,
        program: &'static Program,
        workgroups: impl Into<Workgroups>,
        push_constants: &impl Pod,
        bind: impl FnMut(&Binding) -> Resource,
    ) {
        let call = self.recording.call(program, bytemuck::bytes_of(push_constants), bind);
        let starts_stage = std::mem::take(&mut self.is_empty);
        self.recording.commands.push(Command::Dispatch { call, workgroups: workgroups.into(), starts_stage });
        self.recording.dispatches += 1;
    }
}

/// For planners. [`Command`] says what each step does.
#[allow(missing_docs)]
impl Recording {
    pub fn create(&mut self, descriptor: impl Into<Descriptor>) -> Id {
        let id = Id::unique();
        self.create_as(id, descriptor);
        id
    }

    pub(crate) fn create_as(&mut self, id: Id, descriptor: impl Into<Descriptor>) {
        self.commands.push(Command::Create(id, descriptor.into()));
    }

    pub fn free(&mut self, id: Id) {
        self.commands.push(Command::Free(id));
    }

    /// A resource for this recording alone. Later recordings use its memory again.
    pub fn transient(&mut self, descriptor: impl Into<Descriptor>) -> Resource {
        self.transients.push(descriptor.into());
        Resource::Transient(self.transients.len() as u32 - 1)
    }

    pub fn upload<T: Pod>(&mut self, to: impl Into<Resource>, at: u32, values: &[T]) {
        let bytes = Bytes::Inline(self.store(bytemuck::cast_slice(values)));
        self.commands.push(Command::Upload { to: to.into(), at, bytes });
    }

    /// Uploads values that lie apart to the start of a buffer, one after another.
    pub fn upload_each<'a, T: Pod>(&mut self, to: Resource, values: impl Iterator<Item = &'a T>) {
        let start = self.data.len() as u32;
        values.for_each(|value| self.data.extend_from_slice(bytemuck::bytes_of(value)));
        let bytes = Bytes::Inline(Span { start, end: self.data.len() as u32 });
        self.commands.push(Command::Upload { to, at: 0, bytes });
    }

    pub fn upload_shared(&mut self, to: impl Into<Resource>, values: Arc<[f32]>) {
        self.commands.push(Command::Upload { to: to.into(), at: 0, bytes: Bytes::Shared(values) });
    }

    pub fn clear(&mut self, resource: impl Into<Resource>) {
        self.commands.push(Command::Clear(resource.into()));
    }

    /// Each place is a buffer and a byte in it.
    pub fn copy_buffer(
        &mut self,
        (from, from_offset): (Resource, u32),
        (to, to_offset): (Resource, u32),
        bytes: u32,
    ) {
        self.commands.push(Command::CopyBuffer { from, from_offset, to, to_offset, bytes });
    }

    /// Each place is a texture and a texel in it.
    pub fn copy_texture(
        &mut self,
        (from, from_origin): (Resource, UVec3),
        (to, to_origin): (Resource, UVec3),
        size: UVec3,
    ) {
        self.commands.push(Command::CopyTexture { from, from_origin, to, to_origin, size });
    }

    pub fn stage(&mut self) -> Stage<'_> {
        Stage { recording: self, is_empty: true }
    }

    pub fn draw(
        &mut self,
        program: &'static Program,
        (color, depth): (Resource, Option<Resource>),
        vertices: u32,
        bind: impl FnMut(&Binding) -> Resource,
    ) {
        let call = self.call(program, &[], bind);
        self.commands.push(Command::Draw { call, color, depth, vertices });
    }

    pub fn read_back(
        &mut self,
        from: impl Into<Resource>,
        part: u32,
        answer: impl FnOnce(&[u8]) + Send + 'static,
    ) {
        self.commands.push(Command::ReadBack { from: from.into(), part, reader: Reader::new(answer) });
    }

    pub fn prepare(&mut self, program: &'static Program, group: u32, bind: impl FnMut(&Binding) -> Resource) {
        let resources = self.bind(&program.groups[group as usize..][..1], bind);
        self.commands.push(Command::Prepare { program, group, resources });
    }

    pub fn timestamp(&mut self, name: &'static str) {
        self.commands.push(Command::Timestamp(name));
    }

    /// Notes a change to a texture that is shown.
    pub fn note(&mut self, texture: Id, change: Change) {
        self.changes.push((texture, change));
    }

    fn call(
        &mut self,
        program: &'static Program,
        pushed: &[u8],
        bind: impl FnMut(&Binding) -> Resource,
    ) -> Call {
        let push_constants = self.store(&pushed[..program.footprint.push_constant_bytes as usize]);
        Call { program, resources: self.bind(program.groups, bind), push_constants }
    }

    fn bind(&mut self, groups: &[Group], mut bind: impl FnMut(&Binding) -> Resource) -> Span {
        let start = self.resources.len() as u32;
        groups.iter().for_each(|group| self.resources.extend(group.bindings.iter().map(&mut bind)));
        Span { start, end: self.resources.len() as u32 }
    }

    fn store(&mut self, bytes: &[u8]) -> Span {
        let start = self.data.len() as u32;
        self.data.extend_from_slice(bytes);
        Span { start, end: self.data.len() as u32 }
    }
}

/// For runners and their hosts.
impl Recording {
    /// Whether it has no command.
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    /// How many dispatches it holds.
    pub fn dispatch_count(&self) -> usize {
        self.dispatches
    }

    /// Its commands, in order.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// Hands each command to `run`, with the recording that holds its data, and leaves the recording empty.
    pub fn drain(&mut self, mut run: impl FnMut(Command, &Self)) {
        let mut commands = std::mem::take(&mut self.commands);
        commands.drain(..).for_each(|command| run(command, self));
        self.commands = commands;
        self.resources.clear();
        self.data.clear();
        self.transients.clear();
        self.changes.clear();
        self.dispatches = 0;
    }

    /// The resources that a command binds.
    pub fn resources(&self, span: Span) -> &[Resource] {
        span.of(&self.resources)
    }

    /// Each group of a call, with its number and its resources.
    pub fn groups(&self, call: &Call) -> impl Iterator<Item = (u32, &[Resource])> {
        let mut rest = self.resources(call.resources);
        (0..).zip(call.program.groups).map(move |(number, group)| {
            (number, rest.split_off(..group.bindings.len()).expect("each binding has a resource"))
        })
    }

    /// The bytes that a command pushes.
    pub fn data(&self, span: Span) -> &[u8] {
        span.of(&self.data)
    }

    /// The bytes that a command uploads.
    pub fn bytes<'a>(&'a self, bytes: &'a Bytes) -> &'a [u8] {
        match bytes {
            Bytes::Inline(span) => self.data(*span),
            Bytes::Shared(values) => bytemuck::cast_slice(values),
        }
    }

    /// What each [`Resource::Transient`] is.
    pub fn transients(&self) -> &[Descriptor] {
        &self.transients
    }

    /// The resources that it makes.
    pub fn created(&self) -> impl Iterator<Item = Id> {
        self.commands
            .iter()
            .filter_map(|command| if let Command::Create(id, _) = command { Some(*id) } else { None })
    }

    /// The handles of the users' textures that it samples, some more than once.
    pub fn users_textures(&self) -> impl Iterator<Item = u64> {
        self.resources
            .iter()
            .filter_map(|it| if let Resource::Texture { handle, .. } = it { Some(*handle) } else { None })
    }

    /// What it does to the textures that are shown, in order.
    pub fn changes(&self) -> &[(Id, Change)] {
        &self.changes
    }
}
