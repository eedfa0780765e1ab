//! Uniform sets by what they hold, as making one is slow.

use fluid_gpu::{HashMap, Id};
use godot::prelude::*;

use super::objects::UniformSet;

/// A set that holds something of Godot's is freed after this many frames without use.
const IDLE_FRAMES: u64 = 600;

/// One thing in a set.
#[derive(Clone, Copy)]
pub enum Member {
    Kept(Id),
    Sampler(Rid),
    /// A texture of Godot's, whose end nothing announces.
    Foreign(Rid),
}

/// A key is a group's layout, and then a number for each member. Neither ids nor RIDs are ever used again.
#[derive(Default)]
pub struct UniformSets {
    /// Those that last until one of their members is freed.
    lasting: HashMap<Box<[u64]>, (UniformSet, u64)>,
    /// Those with a foreign member, and the frame of their last use.
    passing: HashMap<Box<[u64]>, (UniformSet, u64)>,
    /// The keys of members that were freed since the last look.
    freed: Vec<u64>,
    key: Vec<u64>,
    frame: u64,
}

impl Member {
    /// No RID has the top bit.
    fn key(self) -> u64 {
        match self {
            Self::Kept(id) => !id.get(),
            Self::Sampler(rid) | Self::Foreign(rid) => rid.to_u64(),
        }
    }
}

impl UniformSets {
    /// The set of these members, from `create` if there is none yet.
    pub fn get(
        &mut self,
        layout: u32,
        members: &[Member],
        create: impl FnOnce() -> Option<UniformSet>,
    ) -> Option<Rid> {
        self.drop_dead();
        self.key.clear();
        self.key.push(layout.into());
        self.key.extend(members.iter().map(|member| member.key()));
        let is_passing = members.iter().any(|member| matches!(member, Member::Foreign(_)));
        let sets = if is_passing { &mut self.passing } else { &mut self.lasting };
        if let Some((set, used)) = sets.get_mut(&self.key[..]) {
            *used = self.frame;
            return Some(set.rid());
        }
        Some(sets.entry(self.key[..].into()).or_insert((create()?, self.frame)).0.rid())
    }

    /// Call when a resource is freed.
    pub fn forget(&mut self, id: Id) {
        self.freed.push(Member::Kept(id).key());
    }

    pub fn end_frame(&mut self) {
        self.drop_dead();
        self.frame += 1;
        self.passing.retain(|_, (_, used)| *used + IDLE_FRAMES > self.frame);
    }

    fn drop_dead(&mut self) {
        if self.freed.is_empty() {
            return;
        }
        self.freed.sort_unstable();
        for sets in [&mut self.lasting, &mut self.passing] {
            sets.retain(|key, _| key.iter().all(|member| self.freed.binary_search(member).is_err()));
        }
        self.freed.clear();
    }
}
