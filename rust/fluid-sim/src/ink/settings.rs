//! The physical settings of a simulation. Lengths are in area units, times in seconds.

use glam::{Vec2, Vec4};

const LONGEST_STEP: f32 = 1.0 / 45.0;

/// What happens at one edge of the area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    /// Fluid and ink leave freely.
    Open,
    /// A wall that the fluid slides along.
    Slip,
    /// A wall that the fluid sticks to.
    NoSlip,
    /// A wall that moves along itself, towards +x or +y, and drags the fluid.
    Moving(f32),
    /// Fluid crosses it at this velocity, towards +x or +y.
    Inflow(f32),
    /// It is joined to the opposite edge, which must wrap too.
    Wrap,
}

/// Noise that stirs the fluid wherever it holds ink or heat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Turbulence {
    /// Its acceleration over the size of its eddies; 0 for none.
    pub strength: f32,
    /// The size of its largest eddies.
    pub size: f32,
}

/// How fuel burns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Combustion {
    /// It burns above this temperature.
    pub ignition: f32,
    /// The rate at which it then burns.
    pub rate: f32,
    /// How fast a flame spreads through it.
    pub flame_speed: f32,
    /// The temperature that a unit of it gives.
    pub heat: f32,
    /// The area that a unit of it adds to each unit of area.
    pub expansion: f32,
    /// The rate at which it vanishes unburnt.
    pub decay: f32,
    /// The straight colour of its smoke, and the density that a unit of it gives.
    pub smoke: Vec4,
    /// The fade rate of that smoke.
    pub smoke_fade: f32,
}

/// The fog that fills an area which is left alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ambient {
    /// Its straight colour, and its mean density; 0 for none.
    pub color: Vec4,
    /// The rate at which the ink returns to it.
    pub recovery: f32,
    /// How far its density strays from the mean, from 0 to 1.
    pub variation: f32,
    /// The size of its patches, in the domain's pixels.
    pub size: f32,
}

/// How a simulation's fluid behaves. The default is an ideal fluid in a box, with no artistic term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The left, right, top and bottom edge.
    pub edges: [Edge; 4],
    /// The effort of the pressure solve: 10 is one V-cycle.
    pub pressure_iterations: u32,
    /// The share of the pressure that is kept, and that acts, within 1/60 s.
    pub pressure_retention: f32,
    /// Kinematic viscosity.
    pub viscosity: f32,
    /// The length that turns curl into a confining acceleration, times its rate.
    pub confinement: f32,
    /// The share of the confinement that is left without input.
    pub idle_confinement: f32,
    /// The decay rate of the flow without input.
    pub idle_drag: f32,
    /// The speed limit.
    pub max_speed: f32,
    /// Slower flow stops.
    pub still_below: f32,
    /// Thinner ink is erased.
    pub clear_below: f32,
    /// Density lost per second, on top of what the ink carries.
    pub evaporation: f32,
    /// Fade rate per distance travelled.
    pub distance_decay: f32,
    /// Fade rate per speed.
    pub speed_decay: f32,
    /// The acceleration of fluid at temperature 1.
    pub lift: Vec2,
    /// The rate at which temperature decays.
    pub cooling: f32,
    /// The acceleration of ink at density 1.
    pub weight: Vec2,
    /// The velocity of the air that is left alone. Between walls it can only drag the ink.
    pub wind: Vec2,
    /// Its turbulence.
    pub turbulence: Turbulence,
    /// How its fuel burns.
    pub combustion: Combustion,
    /// Its fog.
    pub ambient: Ambient,
    /// Picks the turbulence, the flicker and the fog's patches. At 0 each start picks anew.
    pub seed: u32,
    /// Puts the pressure in the velocity texture's alpha, instead of the temperature.
    pub shows_pressure: bool,
    /// Ink up to this density does not keep the simulation awake.
    pub visible_above: f32,
    /// A longer frame is cut into several steps, so that a slow game shows the same flow as a fast one.
    pub longest_step: f32,
    /// The most steps of a frame. If they are too few, each is longer.
    pub max_steps: u32,
    /// Whether a large simulation may leave its empty tiles out.
    pub skips_tiles: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            edges: [Edge::Slip; 4],
            pressure_iterations: 10,
            pressure_retention: 1.0,
            viscosity: 0.0,
            confinement: 0.0,
            idle_confinement: 1.0,
            idle_drag: 0.0,
            max_speed: 100.0,
            still_below: 0.0,
            clear_below: 0.0,
            evaporation: 0.0,
            distance_decay: 0.0,
            speed_decay: 0.0,
            lift: Vec2::ZERO,
            cooling: 0.0,
            weight: Vec2::ZERO,
            wind: Vec2::ZERO,
            turbulence: Turbulence::default(),
            combustion: Combustion::default(),
            ambient: Ambient::default(),
            seed: 0,
            shows_pressure: false,
            visible_above: 0.0,
            longest_step: LONGEST_STEP,
            max_steps: 3,
            skips_tiles: false,
        }
    }
}
