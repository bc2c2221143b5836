/* Adding what a polygon covers to the grid's cells. For kernels. */
#ifndef VC_CELLS_H
#define VC_CELLS_H

#include "raster/buffer.h"
#include "raster/search.h"

/* The nearness that a polygon is sure of throughout each cell. */
typedef struct vc_slope {
    f8 at_origin;    /* for the grid's first tile */
    f8 across, down; /* for each pixel */
    f8 farthest;
} vc_slope;

VC_INLINE vc_slope vc_slope_of(const vc_polygon *polygon, float give) {
    f8 across = f8_all(polygon->plane[0]), down = f8_all(polygon->plane[1]);
    f8 lowered =
        f8_mad(f8_add(f8_abs(across), f8_abs(down)), f8_all(-give), f8_all(polygon->plane[2]));
    f8 corner = f8_mad(f8_min(across, f8_zero()), f8_all(VC_CELL_WIDTH),
                       f8_mad(f8_min(down, f8_zero()), f8_all(VC_CELL_HEIGHT), lowered));
    return (vc_slope){f8_mad(vc_cell_x(), across, f8_mad(vc_cell_y(), down, corner)), across, down,
                      f8_all(polygon->farthest)};
}

VC_INLINE void vc_slope_in_zone(const vc_slope *slope, uint32_t row, uint32_t column,
                                f8 nearness[VC_ZONE_BANDS]) {
    f8 x = f8_from_integers(i8_all((int32_t)(column * VC_ZONE)));
    f8 y = f8_from_integers(i8_all((int32_t)(row * VC_ZONE)));
    f8 first = f8_mad(x, slope->across, f8_mad(y, slope->down, slope->at_origin));
    VC_EACH_BAND(band)
        nearness[band] = f8_max(f8_mad(f8_all((float)(band * VC_TILE_HEIGHT)), slope->down, first),
                                slope->farthest);
}

/* The nearest that a plane comes in each of eight pieces of the screen. */
VC_INLINE f8 vc_plane_at_best(const float plane[3], f8 x, f8 y, float width, float height) {
    f8 across = f8_all(plane[0]), down = f8_all(plane[1]);
    f8 corner = f8_mad(f8_max(across, f8_zero()), f8_all(width),
                       f8_mad(f8_max(down, f8_zero()), f8_all(height), f8_all(plane[2])));
    return f8_mad(x, across, f8_mad(y, down, corner));
}

/* A vc_shape_test for a vc_polygon: where could it be nearer than what is there? */
VC_INLINE i8 vc_polygon_shape(const void *shape, f8 x, f8 y, float width, float height,
                              f8 nearness) {
    const vc_polygon *polygon = shape;
    f8 best = vc_plane_at_best(polygon->plane, x, y, width, height);
    return f8_less(nearness, f8_max(best, f8_all(polygon->farthest)));
}

/* A bin's zones in one row are a set, with its first column as bit 0. These are the ones from
 * `first` to `last`, which may lie outside it. */
VC_INLINE uint64_t vc_zones_between(vc_bin bin, uint32_t first, uint32_t last) {
    first = VC_MAX(first, bin.columns.begin);
    last = VC_MIN(last, bin.columns.end - 1);
    uint64_t zones = vc_low_bits64(last - first + 1) << (first - bin.columns.begin) % 64;
    return first <= last ? zones : 0;
}

/* The part of a rectangle that is in a bin, in zones. */
VC_INLINE vc_bin vc_zones_of_rect(vc_bin bin, vc_rect rect) {
    return (vc_bin){{VC_MAX(rect.top / VC_ZONE, bin.rows.begin),
                     VC_MIN(rect.bottom / VC_ZONE + 1, bin.rows.end)},
                    {VC_MAX(rect.left / VC_ZONE, bin.columns.begin),
                     VC_MIN(rect.right / VC_ZONE + 1, bin.columns.end)}};
}

/* Which of some columns of a bin a shape may be seen in. */
VC_INLINE uint64_t vc_open_in_row(const vc_grid *grid, vc_bin bin, uint32_t row, vc_range columns,
                                  vc_shape_test *test, const void *shape) {
    uint64_t open = 0;
    for (uint32_t first = columns.begin; first < columns.end; first += 8)
        open |= (uint64_t)vc_zones_show(grid, row, first, columns.end - 1, test, shape)
                << (first - bin.columns.begin);
    return open;
}

/* Puts the new pixels in order with the two layers, settles the cell at the first of the three that
 * fills it, and folds whichever loses least into the one behind. */
VC_INLINE void vc_merge_partial(const vc_grid *grid, size_t tile, i8 covered, f8 nearness) {
    vc_partial *partial = &grid->partials[tile];
    const vc_partial *held = vc_partial_of(grid, tile);
    if (!grid->has_partial[tile]) /* its cache line is shared with other bins */
        grid->has_partial[tile] = 1;
    f8 settled = f8_load(grid->tiles[tile].nearness);
    nearness = f8_select(i8_is_zero(covered), settled, nearness);
    i8 near_pixels = i8_load(held->covered[0]), far_pixels = i8_load(held->covered[1]);
    f8 nearer = f8_select(i8_is_zero(near_pixels), settled, f8_load(held->nearness[0]));
    f8 farther = f8_select(i8_is_zero(far_pixels), settled, f8_load(held->nearness[1]));

    f8 first = f8_max(nearer, nearness), rest = f8_min(nearer, nearness);
    f8 second = f8_max(rest, farther), third = f8_min(rest, farther);
    i8 first_pixels = i8_select(f8_less(nearer, nearness), covered, near_pixels);
    i8 second_pixels =
        i8_select(f8_less(farther, nearness), i8_or(near_pixels, covered), far_pixels);
    i8 third_pixels = i8_or(far_pixels, covered);

    i8 full = i8_all(-1);
    f8 filled = f8_select(i8_equal(third_pixels, full), third, settled);
    filled = f8_select(i8_equal(second_pixels, full), second, filled);
    filled = f8_select(i8_equal(first_pixels, full), first, filled);
    settled = f8_max(settled, filled);
    f8_store(grid->tiles[tile].nearness, settled);

    i8 drop_third = i8_or(f8_less_equal(third, settled), i8_equal(third_pixels, second_pixels));
    i8 keep_first = i8_or(i8_or(drop_third, i8_equal(second_pixels, first_pixels)),
                          f8_less_equal(f8_sub(second, third), f8_sub(first, second)));
    f8_store(partial->nearness[0], f8_select(keep_first, first, second));
    i8_store(partial->covered[0], i8_select(keep_first, first_pixels, second_pixels));
    f8_store(partial->nearness[1], f8_select(drop_third, second, third));
    i8_store(partial->covered[1], i8_select(drop_third, second_pixels, third_pixels));
}

VC_INLINE void vc_refresh_zone(const vc_grid *grid, uint32_t row, uint32_t column) {
    const vc_tile *tile = &grid->tiles[vc_zone_at(grid, row, column)];
    f8 upper = f8_min(f8_load(tile[0].nearness), f8_load(tile[1].nearness));
    f8 lower = f8_min(f8_load(tile[2].nearness), f8_load(tile[3].nearness));
    grid->pyramid[row * grid->stride + column] = f8_least(f8_min(upper, lower));
}

/* Merges the covered pixels of each of a zone's cells, at a nearness for each cell. Returns whether
 * any was nearer than its cell. */
VC_INLINE bool vc_merge_zone(const vc_grid *grid, uint32_t row, uint32_t column,
                             i8 covered[VC_ZONE_BANDS], const f8 nearness[VC_ZONE_BANDS]) {
    size_t zone = vc_zone_at(grid, row, column);
    uint32_t ragged = 0;
    i8 news = i8_zero();
    VC_EACH_BAND(band) {
        float *cells = grid->tiles[zone + band].nearness;
        f8 settled = f8_load(cells);
        i8 nearer = i8_and(covered[band], f8_less(settled, nearness[band]));
        news = i8_or(news, nearer);
        i8 full = i8_equal(nearer, i8_all(-1));
        f8_store(cells, f8_select(full, nearness[band], settled));
        covered[band] = i8_and_not(nearer, full);
        ragged |= (uint32_t)i8_any(covered[band]) << band;
    }
    while (ragged) {
        uint32_t band = vc_take_bit(&ragged);
        vc_merge_partial(grid, zone + band, covered[band], nearness[band]);
    }
    vc_refresh_zone(grid, row, column);
    return i8_any(news);
}

/* The same when every pixel is covered. */
VC_INLINE bool vc_fill_zone(const vc_grid *grid, uint32_t row, uint32_t column,
                            const f8 nearness[VC_ZONE_BANDS]) {
    vc_tile *tiles = &grid->tiles[vc_zone_at(grid, row, column)];
    i8 news = i8_zero();
    VC_EACH_BAND(band) {
        f8 settled = f8_load(tiles[band].nearness);
        news = i8_or(news, f8_less(settled, nearness[band]));
        f8_store(tiles[band].nearness, f8_max(nearness[band], settled));
    }
    vc_refresh_zone(grid, row, column);
    return i8_signs(news);
}

#endif
