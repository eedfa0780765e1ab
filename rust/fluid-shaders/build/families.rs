//! The list of everything to compile.

/// A kernel's name, its file, and the conditional features that it is built with.
pub type Entry = (&'static str, &'static str, &'static [&'static str]);

/// Each folder under `shaders/`, with its kernels.
pub const FAMILIES: &[(&str, &[Entry])] = &[
    // The 2D solver.
    ("ink", INK),
    // What ink leaves behind.
    ("stain", STAIN),
    // What every system needs to meet 3D obstacles.
    ("space", &[("Mark", "mark", &[])]),
    // The liquid solver, and what puts the scene on its grid.
    ("liquid", LIQUID),
    ("liquid_world", LIQUID_WORLD),
    // The 3D liquid's surface.
    ("liquid_renderer", LIQUID_RENDERER),
    // Smoke and fire in 3D: its solver, and its drawing.
    ("volume", VOLUME),
    // The waves on a plane of water.
    ("surface", SURFACE),
    // The 3D particles.
    ("particles", PARTICLES),
    // What the runners need for themselves, and for their tests.
    ("runner", RUNNER),
];

const RUNNER: &[Entry] = &[
    ("Fence", "fence", &[]),
    ("Watch", "watch", &[]),
    ("Count", "count", &[]),
    ("PaintLayers", "paint", &["layers"]),
    ("PaintVolume", "paint", &[]),
    ("Sample", "sample", &[]),
    ("Flatten", "flatten", &[]),
    ("Quad", "quad", &[]),
];

const SURFACE: &[Entry] = &[
    ("Shore", "shore", &[]),
    ("Stir", "stir", &[]),
    ("Propagate", "propagate", &[]),
    ("Paint", "paint", &[]),
    ("Resample", "resample", &[]),
];

const PARTICLES: &[Entry] = &[
    ("Solo", "solo", &[]),
    ("Census", "census", &[]),
    ("Advance", "advance", &[]),
    ("AdvanceLean", "advance", &["lean"]),
    ("Scan", "scan", &[]),
    ("Scatter", "scatter", &[]),
    // With obstacles, forces, turbulence or events. They come last.
    ("SoloWorld", "solo", &["world"]),
    ("AdvanceWorld", "advance", &["world"]),
    ("AdvanceLeanWorld", "advance", &["lean", "world"]),
];

const STAIN: &[Entry] = &[("Soak", "soak", &[]), ("Measure", "measure", &[])];

const INK: &[Entry] = &[
    ("Summarize", "summarize", &[]),
    ("Resample", "resample", &[]),
    ("Clear", "clear", &[]),
    ("PlaceSolids", "place_solids", &[]),
    ("React", "react", &[]),
    ("ReactSolids", "react", &["solids"]),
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
    // The same in the same order, for a list of jobs.
    ("ClearListed", "clear", &["listed"]),
    ("PlaceSolidsListed", "place_solids", &["listed"]),
    ("ReactListed", "react", &["listed"]),
    ("ReactSolidsListed", "react", &["solids", "listed"]),
    ("AdvectFlowListed", "advect_flow", &["listed"]),
    ("AdvectFlowTexturedListed", "advect_flow", &["textured", "listed"]),
    ("AdvectFlowSolidsListed", "advect_flow", &["solids", "listed"]),
    ("AdvectFlowTexturedSolidsListed", "advect_flow", &["textured", "solids", "listed"]),
    ("ViscosityListed", "viscosity", &["listed"]),
    ("ViscositySolidsListed", "viscosity", &["solids", "listed"]),
    ("DivergenceListed", "divergence", &["listed"]),
    ("DivergenceSolidsListed", "divergence", &["solids", "listed"]),
    ("CoarsenListed", "coarsen", &["listed"]),
    ("CoarsenSolidsListed", "coarsen", &["solids", "listed"]),
    ("RelaxListed", "relax", &["listed"]),
    ("RelaxSolidsListed", "relax", &["solids", "listed"]),
    ("ProjectListed", "project", &["listed"]),
    ("ProjectSolidsListed", "project", &["solids", "listed"]),
    ("AdvectInkListed", "advect_ink", &["ink", "listed"]),
    ("AdvectInkSolidsListed", "advect_ink", &["ink", "solids", "listed"]),
    ("FinishInkListed", "finish_ink", &["ink", "listed"]),
    ("FinishInkTexturedListed", "finish_ink", &["ink", "textured", "listed"]),
    ("FinishInkSolidsListed", "finish_ink", &["ink", "solids", "listed"]),
    ("FinishInkTexturedSolidsListed", "finish_ink", &["ink", "textured", "solids", "listed"]),
    ("SenseListed", "sense", &["listed"]),
    // What only a simulation that skips tiles needs.
    ("ListTiles", "list_tiles", &[]),
    ("Rest", "rest", &["listed"]),
    ("RestSolids", "rest", &["solids", "listed"]),
    ("CoarsenFar", "coarsen", &["far"]),
    ("CoarsenFarSolids", "coarsen", &["far", "solids"]),
    ("RelaxFar", "relax", &["far"]),
    ("RelaxFarSolids", "relax", &["far", "solids"]),
];

const LIQUID: &[Entry] = &[
    ("Draw", "draw_2d", &[]),
    ("MakeRoom", "make_room", &[]),
    ("Emit", "emit", &[]),
    ("Transfer", "transfer", &[]),
    ("Classify", "classify", &[]),
    ("Viscosity", "viscosity", &[]),
    ("Assemble", "assemble", &[]),
    ("Descend", "descend", &[]),
    ("Bottom", "bottom", &[]),
    ("Ascend", "ascend", &[]),
    ("Multiply", "gradients", &[]),
    ("Update", "gradients", &["update"]),
    ("Project", "project", &[]),
    ("Extend", "extend", &[]),
    ("Sort", "sort", &[]),
    ("Survey", "survey", &[]),
    ("Foam", "foam", &[]),
    ("Weigh", "weigh", &[]),
    // The same in the same order, but for the first, in 3D.
    ("MakeRoom3d", "make_room", &["three"]),
    ("Emit3d", "emit", &["three"]),
    ("Transfer3d", "transfer", &["three"]),
    ("Classify3d", "classify", &["three"]),
    ("Viscosity3d", "viscosity", &["three"]),
    ("Assemble3d", "assemble", &["three"]),
    ("Descend3d", "descend", &["three"]),
    ("Bottom3d", "bottom", &["three"]),
    ("Ascend3d", "ascend", &["three"]),
    ("Multiply3d", "gradients", &["three"]),
    ("Update3d", "gradients", &["update", "three"]),
    ("Project3d", "project", &["three"]),
    ("Extend3d", "extend", &["three"]),
    ("Sort3d", "sort", &["three"]),
    ("Survey3d", "survey", &["three"]),
    ("Foam3d", "foam", &["three"]),
    ("Weigh3d", "weigh", &["three"]),
];

const VOLUME: &[Entry] = &[
    ("Eddies", "eddies", &[]),
    ("Resample", "resample", &[]),
    ("Ground", "ground", &[]),
    ("ListBricks", "list_bricks", &[]),
    ("PlaceSolids", "place_solids", &[]),
    ("AdvectFlow", "advect_flow", &[]),
    ("AdvectSmoke", "advect_smoke", &[]),
    ("AdvectTint", "advect_tint", &[]),
    ("Divergence", "divergence", &[]),
    ("Survey", "survey", &[]),
    ("Export", "export_fields", &[]),
    ("Coarsen", "coarsen", &[]),
    ("Relax", "relax", &[]),
    ("Project", "project", &[]),
    ("Sense", "sense", &[]),
    ("Light", "light", &[]),
    ("Depth", "depth", &[]),
    ("DepthOfSamples", "depth", &["multisampled"]),
    ("March", "march", &[]),
    ("Paste", "paste", &[]),
];

const LIQUID_WORLD: &[Entry] = &[("Flat", "flat", &[]), ("Space", "space", &[])];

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
    ("Glaze", "glaze", &[]),
    ("ShadeLit", "shade", &["lit"]),
    ("ShadeSolver", "shade", &["lit", "solver"]),
    ("SplatFoam", "splat_foam", &[]),
];
