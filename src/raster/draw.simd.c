/* Drawing outlines into the grid, where only one point of each of its pixels counts. */
#include "raster/cells.h"
#include "raster/outline.h"
#include "raster/spans.h"

/* The pixels whose samples an outline's bounds may hold. False if there are none. */
VC_INLINE bool find_rect(const vc_grid *grid, const vc_outline *outline, vc_rect *rect) {
    int32_t left = (int32_t)outline->left, right = (int32_t)(outline->right + 1);
    int32_t top = (int32_t)(outline->top + 0.49f), bottom = (int32_t)(outline->bottom + 0.51f);
    left = VC_MAX(left, 0);
    right = VC_MIN(right, (int32_t)grid->width);
    top = VC_MAX(top, 0);
    bottom = VC_MIN(bottom, (int32_t)grid->height);
    *rect = (vc_rect){(uint32_t)left, (uint32_t)right - 1, (uint32_t)top, (uint32_t)bottom - 1};
    return (left < right) & (top < bottom);
}

/* The zones that spans reach into. */
VC_INLINE uint64_t reached_zones(const vc_spans *spans, vc_bin bin) {
    f8 none = f8_all(VC_NO_CROSSING), begin = none, end = f8_zero();
    VC_EACH_BAND(band)
        begin = f8_min(begin, spans->enter[0][band]);
    for (uint32_t k = 0; k < spans->count; k++) {
        VC_EACH_BAND(band) {
            f8 leave = spans->leave[k][band];
            end = f8_max(end, f8_select(f8_less(leave, none), leave, f8_zero()));
        }
    }
    return vc_zones_between(bin, vc_zone_of(f8_least(begin)), vc_zone_of(f8_greatest(end)));
}

/* The zones that the first span of every row covers entirely. */
VC_INLINE uint64_t solid_zones(const vc_spans *spans, vc_bin bin) {
    f8 begin = f8_zero(), end = f8_all(VC_NO_CROSSING);
    VC_EACH_BAND(band) {
        begin = f8_max(begin, spans->enter[0][band]);
        end = f8_min(end, spans->leave[0][band]);
    }
    uint32_t past = vc_zone_of(f8_least(end));
    return past ? vc_zones_between(bin, vc_zone_of(f8_greatest(begin) + (VC_ZONE - 1)), past - 1)
                : 0;
}

/* This and the next return whether they hid anything new. */
VC_INLINE bool fill_row(const vc_grid *grid, const vc_edges *edges, const vc_slope *slope,
                        vc_bin bin, uint32_t row, uint64_t zones, bool wide) {
    vc_spans spans;
    vc_find_spans(edges, row, &spans);
    bool useful = false;
    f8 nearness[VC_ZONE_BANDS];
    if (wide) {
        uint64_t solid = zones & solid_zones(&spans, bin);
        zones &= reached_zones(&spans, bin) & ~solid;
        while (solid) {
            uint32_t column = bin.columns.begin + vc_take_bit64(&solid);
            vc_slope_in_zone(slope, row, column, nearness);
            useful |= vc_fill_zone(grid, row, column, nearness);
        }
    }
    while (zones) {
        uint32_t column = bin.columns.begin + vc_take_bit64(&zones);
        i8 covered[VC_ZONE_BANDS];
        vc_zone_pixels(spans.enter, spans.leave, spans.count, column, covered);
        vc_slope_in_zone(slope, row, column, nearness);
        useful |= vc_merge_zone(grid, row, column, covered, nearness);
    }
    return useful;
}

static bool draw_polygon(const viscull_buffer *buffer, const vc_desk *desk,
                         const vc_polygon *polygon, vc_bin bin) {
    const vc_grid grid = desk->grid; /* a copy, which stores to the cells cannot alias */
    vc_outline outline;
    vc_rect rect;
    if (!vc_find_outline(buffer, polygon, &outline) || !find_rect(&grid, &outline, &rect))
        return false;
    vc_bin within = vc_zones_of_rect(bin, rect);
    bool wide = rect.right / VC_ZONE - rect.left / VC_ZONE > 1, has_edges = false, useful = false;
    vc_slope slope = vc_slope_of(polygon, grid.give);
    vc_edges edges;
    for (uint32_t row = within.rows.begin; row < within.rows.end; row++) {
        uint64_t zones = vc_open_in_row(&grid, bin, row, within.columns, vc_polygon_shape, polygon);
        if (!zones)
            continue;
        if (!has_edges) {
            vc_find_edges(outline.x, outline.y, outline.count, polygon->clockwise,
                          f8_load(buffer->sampled.shift), &edges);
            has_edges = true;
        }
        useful |= fill_row(&grid, &edges, &slope, bin, row, zones, wide);
    }
    return useful;
}

void VC_SIMD(vc_draw_centers)(const viscull_buffer *buffer, vc_desk *desk, vc_bin bin) {
    const vc_queued *patches = buffer->batch.items;
    for (uint32_t first = 0; first < desk->order.count; first += VC_HANDFUL) {
        const vc_keyed *order = desk->order.items + first;
        uint32_t count = VC_MIN(desk->order.count - first, VC_HANDFUL);
        for (uint32_t i = 0; i < count; i++)
            vc_fetch_outline(patches[order[i].value].polygon);
        for (uint32_t i = 0; i < count; i++)
            vc_mark_useful(desk, order[i].value,
                           draw_polygon(buffer, desk, patches[order[i].value].polygon, bin));
    }
}

void VC_SIMD(vc_clear_rows)(viscull_buffer *buffer, vc_range zone_rows) {
    const vc_grid grid = buffer->grid;
    f8 everything = f8_all(FLT_MAX);
    f8 last_x = f8_add(vc_cell_x(), f8_all((float)((grid.columns - 1) * VC_ZONE)));
    for (uint32_t row = zone_rows.begin; row < zone_rows.end; row++) {
        /* Cells off the screen hide everything, so that they never hold a zone open. */
        f8 nearness[VC_ZONE_BANDS];
        VC_EACH_BAND(band) {
            f8 y = f8_add(vc_cell_y(), f8_all((float)(row * VC_ZONE + band * VC_TILE_HEIGHT)));
            nearness[band] = f8_select(f8_less(y, f8_all((float)grid.height)),
                                       f8_all(buffer->nothing), everything);
        }
        size_t first = vc_zone_at(&grid, row, 0), last = vc_zone_at(&grid, row, grid.columns - 1);
        for (size_t zone = first; zone < last; zone += VC_ZONE_BANDS)
            VC_EACH_BAND(band)
                f8_store(grid.tiles[zone + band].nearness, nearness[band]);
        VC_EACH_BAND(band)
            f8_store(
                grid.tiles[last + band].nearness,
                f8_select(f8_less(last_x, f8_all((float)grid.width)), nearness[band], everything));

        memset(grid.has_partial + first, 0, (size_t)grid.columns * VC_ZONE_BANDS);
        memset(grid.has_seams + first, 0, (size_t)grid.columns * VC_ZONE_BANDS);
        for (uint32_t column = 0; column < grid.columns; column++)
            grid.pyramid[row * grid.stride + column] = buffer->nothing;
    }
}
