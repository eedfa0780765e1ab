// Which elements a workgroup takes, and where their simulation's fields lie.
//
// Each kernel has two builds. The plain one covers one simulation that has its fields to itself. The `listed` one
// works through a list of rectangles, one for each z of the dispatch. The CPU writes that list for the simulations
// that share an atlas, and list_tiles.wgsl writes it for one that skips its empty tiles.

import package::ink::lib::input::{Call, now, steps};

// One step of one simulation.
struct Member {
    call: Call,
    // Where its ink starts in the textures. Its flow starts half as far in.
    corner: vec2i,
    // One over the sizes of the ink's textures and of the flow's.
    per_texel: vec2f,
    per_flow_texel: vec2f,
    grid_start: i32,
}

// A rectangle of a kernel's elements.
struct Job {
    low: vec2i,
    high: vec2i,
    // These three are added to the list's.
    member: u32,
    a: u32,
    b: u32,
    // The number of its tile from 1, or 0 in an atlas.
    tile: u32,
}

struct List {
    first_job: u32,
    member: u32,
    a: u32,
    b: u32,
}

@if(listed) var<immediate> list: List;
@if(listed) @group(0) @binding(11) var<storage> members: array<Member>;
@if(listed) @group(0) @binding(12) var<storage> jobs: array<Job>;
@if(listed) var<private> member: Member;
@if(listed) var<private> job: Job;

// Every kernel calls this first. It gives the workgroup's first element, if each takes `stride` of them.
fn begin(group: vec3u, stride: vec2u) -> vec2i {
    // Godot wants no gap between groups, so every kernel binds something in the first.
    _ = &steps;
    @if(listed) {
        job = jobs[list.first_job + group.z];
        member = members[list.member + job.member];
        now = member.call;
        now.a = list.a + job.a;
        now.b = list.b + job.b;
    }
    @if(listed) return job.low + vec2i(group.xy * stride);
    @if(!listed) return vec2i(group.xy * stride);
}

// Whether a workgroup has nothing to do. All of a list's jobs get as many as the largest needs.
fn is_spare(first: vec2i) -> bool {
    @if(listed) return any(first >= job.high);
    @if(!listed) return false;
}

// Where a workgroup must stop in a field of `size`.
fn end_of(size: vec2i) -> vec2i {
    @if(listed) return min(size, job.high);
    @if(!listed) return size;
}

fn tile_number() -> u32 {
    @if(listed) return job.tile;
    @if(!listed) return 0u;
}

fn grid_start() -> i32 {
    @if(listed) return member.grid_start;
    @if(!listed) return 0;
}

// Where a texel of ink is stored.
fn ink_texel(texel: vec2i) -> vec2i {
    @if(listed) return texel + member.corner;
    @if(!listed) return texel;
}

// Where a cell is stored in the flow's textures.
fn flow_texel(cell: vec2i) -> vec2i {
    @if(listed) return cell + (member.corner >> vec2u(1u));
    @if(!listed) return cell;
}

// Rounded so that adding a slot's corner is exact. Otherwise the result would depend on the slot.
fn portable(position: vec2f) -> vec2f {
    return round(position * 4096.0) / 4096.0;
}

// The texture coordinate of a position in texels.
fn stored_ink_uv(position: vec2f) -> vec2f {
    @if(listed) return (portable(position) + vec2f(member.corner)) * member.per_texel;
    @if(!listed) return position / vec2f(now.texels);
}

// The texture coordinate of a position in cells.
fn stored_flow_uv(position: vec2f) -> vec2f {
    @if(listed) return (portable(position) + 0.5 * vec2f(member.corner)) * member.per_flow_texel;
    @if(!listed) return position / vec2f(now.cells);
}
