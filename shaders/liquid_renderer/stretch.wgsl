// Stretches each particle along the spread of its neighbours, and moves it towards their centre.
// Reads the grid and the sorted positions. Writes an ellipsoid of the sphere's volume for each, in their space.
// Follows Yu and Turk 2013, "Reconstructing Surfaces of Particle-Based Fluids Using Anisotropic Kernels".

import package::liquid_renderer::lib::call::{GROUP_SIZE, call, thread_index};
import package::liquid_renderer::lib::grid::{Ellipsoid, cell_at, coordinates_of, count_place};

// A liquid at rest has about 16 particles in a cell. A heap in one spot must not take quadratic time.
const CELL_LIMIT: u32 = 96u;
// Three of Jacobi's sweeps settle a 3 by 3 matrix to the precision of the half floats that keep it.
const ROTATIONS: u32 = 9u;

@group(0) @binding(3) var<storage> grid: array<u32>;
@group(0) @binding(4) var<storage> sorted: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> ellipsoids: array<Ellipsoid>;

// A symmetric matrix.
struct Spread {
    diagonal: vec3f,
    // xy, yz, zx.
    across: vec3f,
}

// The spread with its eigenvalues held to the greatest ratio, and their product to 1.
fn axes_of(spread: Spread) -> Spread {
    var values = spread.diagonal;
    var across = spread.across;
    var u = vec3f(1.0, 0.0, 0.0);
    var v = vec3f(0.0, 1.0, 0.0);
    var w = vec3f(0.0, 0.0, 1.0);
    for (var rotation = 0u; rotation < ROTATIONS; rotation++) {
        // Turns u and v until nothing couples them, then renames the axes so that the next pair has its turn.
        let gap = 0.5 * (values.y - values.x);
        let side = select(-1.0, 1.0, gap >= 0.0);
        let t = side * across.x / (abs(gap) + length(vec2f(gap, across.x)) + 1e-12);
        let c = inverseSqrt(1.0 + t * t);
        let s = t * c;
        values = vec3f(values.y + t * across.x, values.z, values.x - t * across.x);
        across = vec3f(c * across.y + s * across.z, c * across.z - s * across.y, 0.0);
        let turned = c * u - s * v;
        u = s * u + c * v;
        v = w;
        w = turned;
    }
    let largest = max(max(values.x, values.y), max(values.z, 1e-6));
    let held = max(values / largest, vec3f(1.0 / call.max_ratio));
    let lengths = held * pow(held.x * held.y * held.z, -1.0 / 3.0);
    return Spread(
        mat3x3f(u * u, v * v, w * w) * lengths,
        mat3x3f(u * u.yzx, v * v.yzx, w * w.yzx) * lengths,
    );
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id);
    if index >= call.count {
        return;
    }
    if index >= grid[0] {
        ellipsoids[index].present = 0.0;
        return;
    }
    let position = sorted[index].xyz;
    let home = coordinates_of(position);
    // Moments about the particle, in units of the search radius.
    var found = 0u;
    var sum = vec4f(0.0);
    var squares = vec3f(0.0);
    var products = vec3f(0.0);
    for (var step = 0u; step < 27u; step++) {
        let place = count_place(cell_at(home + vec3i(vec3u(step, step / 3u, step / 9u) % 3u) - 1));
        let first = grid[place + 1u];
        let end = min(first + min(grid[place], CELL_LIMIT), call.count);
        for (var other = first; other < end; other++) {
            let offset = (sorted[other].xyz - position) / call.cell_size;
            let squared = dot(offset, offset);
            if squared < 1.0 {
                let weight = 1.0 - squared * sqrt(squared);
                found++;
                sum += weight * vec4f(offset, 1.0);
                squares += weight * offset * offset;
                products += weight * offset * offset.yzx;
            }
        }
    }
    let total = max(sum.w, 1e-6);
    let mean = sum.xyz / total;
    var axes = Spread(vec3f(1.0), vec3f(0.0));
    // It has found itself too.
    if found > call.min_neighbours {
        axes = axes_of(Spread(squares / total - mean * mean, products / total - mean * mean.yzx));
    }
    let packed = vec3u(
        pack2x16float(axes.diagonal.xy),
        pack2x16float(vec2f(axes.diagonal.z, axes.across.x)),
        pack2x16float(axes.across.yz),
    );
    ellipsoids[index] = Ellipsoid(position + mean * call.cell_size * call.recentring, 1.0, packed);
}
