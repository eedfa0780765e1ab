//! The list of everything to compile.

/// A kernel's name, its file, and the conditional features that it is built with.
pub type Entry = (&'static str, &'static str, &'static [&'static str]);

/// Each folder under `shaders/`, with its kernels.
pub const FAMILIES: &[(&str, &[Entry])] = &[
    // The 2D solver.
    ("ink", INK),
    // The 3D liquid's surface.
    ("liquid_renderer", LIQUID_RENDERER),
    // The 3D particles.
    ("particles", PARTICLES),
    // What the runners need for themselves, and for their tests.
    ("runner", RUNNER),
];

const RUNNER: &[Entry] = &[
    ("Watch", "watch", &[]),
    ("Count", "count", &[]),
    ("PaintLayers", "paint", &["layers"]),
    ("PaintVolume", "paint", &[]),
    ("Sample", "sample", &[]),
    ("Flatten", "flatten", &[]),
    ("Quad", "quad", &[]),
];

const PARTICLES: &[Entry] = &[
    ("Solo", "solo", &[]),
    ("Census", "census", &[]),
    ("Advance", "advance", &[]),
    ("Scan", "scan", &[]),
    ("Scatter", "scatter", &[]),
];

const INK: &[Entry] = &[
    ("Clear", "clear", &[]),
    ("Resample", "resample", &[]),
    ("PlaceSolids", "place_solids", &[]),
    ("AdvectFlow", "advect_flow", &[]),
    ("AdvectFlowTextured", "advect_flow", &["textured"]),
    ("AdvectFlowSolids", "advect_flow", &["solids"]),
    ("AdvectFlowTexturedSolids", "advect_flow", &["textured", "solids"]),
    ("Viscosity", "viscosity", &[]),
    ("ViscositySolids", "viscosity", &["solids"]),
    ("Divergence", "divergence", &[]),
    ("DivergenceSolids", "divergence", &["solids"]),
    ("Coarsen", "coarsen", &[]),
    ("CoarsenSolids", "coarsen", &["solids"]),
    ("Relax", "relax", &[]),
    ("RelaxSolids", "relax", &["solids"]),
    ("Project", "project", &[]),
    ("ProjectSolids", "project", &["solids"]),
    ("AdvectInk", "advect_ink", &["ink"]),
    ("AdvectInkSolids", "advect_ink", &["ink", "solids"]),
    ("FinishInk", "finish_ink", &["ink"]),
    ("FinishInkTextured", "finish_ink", &["ink", "textured"]),
    ("FinishInkSolids", "finish_ink", &["ink", "solids"]),
    ("FinishInkTexturedSolids", "finish_ink", &["ink", "textured", "solids"]),
    ("Sense", "sense", &[]),
];

const LIQUID_RENDERER: &[Entry] = &[
    ("SortParticles", "sort_particles", &[]),
    ("Stretch", "stretch", &[]),
    ("Resolve", "resolve", &[]),
    ("Splat", "splat", &[]),
    ("SplatLarge", "splat", &["large"]),
    ("SplatStretched", "splat", &["stretched"]),
    ("SplatLargeStretched", "splat", &["large", "stretched"]),
    ("GatherDepth", "gather", &[]),
    ("GatherThickness", "gather", &["thickness"]),
    ("BlurBilateral", "blur", &["bilateral"]),
    ("BlurNarrow", "blur", &["narrow"]),
    ("BlurThickness", "blur", &["thickness"]),
    ("Shade", "shade", &[]),
    ("Composite", "composite", &[]),
];
