// The kernels of fast9.vasm. `centre` and `scores` are flat arrays of `rows` x PITCH pixels, and `ring` has the
// offsets of a pixel's 16 neighbours, in order round it.

#define PITCH 128
#define PLANE 512  // the bytes of a bit plane; 16 of them fill a circular buffer
#define WIDTH 120  // the columns that are listed, from column 4 on

#define COMPARE(k, p)                                \
  p = (centre + ring[k])[at];                        \
  p##_above = pack(p >= high);                        \
  p##_below = pack(low >= p);                         \
  (brighter + (k) * PLANE)[bit].onept() = p##_above;  \
  (darker + (k) * PLANE)[bit].onept() = p##_below

// Plane k of `brighter` has a bit for each pixel, which is set if neighbour k is brighter by more than the threshold.
void compare_ring(__vptr_uint8 centre, int ring[], int threshold, __vptr_uint8 brighter, __vptr_uint8 darker, int rows)
{
  foreach (quarter, 4, 4) {
    __vector margin;
    margin = threshold + 1;
    for (int i = 0; i < rows * PITCH / 8; i++) {
      __vector c, high, low, p0, p1, p2, p3;
      __vector p0_above, p1_above, p2_above, p3_above, p0_below, p1_below, p2_below, p3_below;
      __agen at = i * 8, bit = i;
      c = centre[at];
      high = c + margin;
      low = c - margin;
      COMPARE(4 * quarter, p0);
      COMPARE(4 * quarter + 1, p1);
      COMPARE(4 * quarter + 2, p2);
      COMPARE(4 * quarter + 3, p3);
    }
  }
}

// `after` is `before`, and also the pixels whose bit is set in 9 planes in a row. It goes one and a half times round
// the planes, and runN has the pixels whose bit was set in each of the last N.
void find_arcs(__vptr_uint32 planes, __vptr_uint32 before, __vptr_uint32 after, int rows)
{
  for (int i = 0; i < rows * PITCH / 256; i++) {
    __vector any, run1, run2, run3, run4, run5, run6, run7, run8, run9;
    __agen mark = i * 32;
    run1 = 0; run2 = 0; run3 = 0; run4 = 0; run5 = 0; run6 = 0; run7 = 0; run8 = 0;
    any = before[mark];
    for (int k = 0; k < 24; k++) {
      __vector bits;
      __agen at = i * 32 + k * PLANE;
      bits = planes[at] % CIRC_8K;
      run9 = run8 & bits;
      run8 = run7 & bits;
      run7 = run6 & bits;
      run6 = run5 & bits;
      run5 = run4 & bits;
      run4 = run3 & bits;
      run3 = run2 & bits;
      run2 = run1 & bits;
      run1 = bits;
      any |= run9;
    }
    after[mark] = any;
  }
}

#define NEIGHBOUR(k) (centre + ring[k])[at]

// The score of each pixel that is marked, and is in both masks; 0 for the others. A command has at most eight loads,
// so it takes three to add up the ring.
void score_corners(__vptr_uint8 centre, int ring[], __vptr_uint8 marks, __vptr_uint8 row_mask, __vptr_uint8 column_mask,
                   __vptr_uint16 scores, int rows)
{
  __vector c, p0, p1, p2, p3, p4, p5, p6, sum, other;

  for (int i = 0; i < rows * PITCH / 8; i++) {
    __agen at = i * 8, to = i * 16;
    c = centre[at];
    p0 = NEIGHBOUR(0); p1 = NEIGHBOUR(1); p2 = NEIGHBOUR(2); p3 = NEIGHBOUR(3);
    p4 = NEIGHBOUR(4); p5 = NEIGHBOUR(5); p6 = NEIGHBOUR(6);
    sum = abs(p0 - c);
    other = abs(p1 - c);
    sum += abs(p2 - c);
    other += abs(p3 - c);
    sum += abs(p4 - c);
    p5 = abs(p5 - c);
    other += abs(p6 - c);
    sum += other + p5;
    scores[to] = sum;
  }

  for (int i = 0; i < rows * PITCH / 8; i++) {
    __agen at = i * 8, to = i * 16;
    c = centre[at];
    sum = scores[to];
    p0 = NEIGHBOUR(7); p1 = NEIGHBOUR(8); p2 = NEIGHBOUR(9); p3 = NEIGHBOUR(10);
    p4 = NEIGHBOUR(11); p5 = NEIGHBOUR(12);
    p0 = abs(p0 - c);
    p1 = abs(p1 - c);
    sum += abs(p2 - c);
    sum += abs(p3 - c);
    p4 = abs(p4 - c);
    p5 = abs(p5 - c);
    sum += p0 + p1;
    sum += p4 + p5;
    scores[to] = sum;
  }

  for (int y = 0; y < rows; y++) {
    __vector row_counts;
    __agen row = y;
    row_counts = row_mask[row].onept();
    for (int x = 0; x < PITCH / 8; x++) {
      __vector is_corner, column_counts;
      __agen at = y * PITCH + x * 8, to = y * 2 * PITCH + x * 16, bit = y * (PITCH / 8) + x, column = x * 8;
      c = centre[at];
      sum = scores[to];
      p0 = NEIGHBOUR(13); p1 = NEIGHBOUR(14); p2 = NEIGHBOUR(15);
      is_corner = marks[bit].nbits();
      column_counts = column_mask[column];
      is_corner &= row_counts & column_counts;
      sum += abs(p0 - c);
      p1 = abs(p1 - c);
      p2 = abs(p2 - c);
      sum += p1 + p2;
      sum = sum * is_corner;
      scores[to] = sum;
    }
  }
}

// Lists the pixels that score more than their 8 neighbours, and counts them lane by lane. A position is one 32-bit
// word, with x in its low half. It walks down each strip, and decides a row when it has loaded the next.
void list_peaks(__vptr_uint16 scores, __vptr_uint8 columns, int left, int top, int height, __vptr_uint32 found,
                __vptr_uint16 tallies)
{
  __vector tally, next_row;
  _COLLATE(found);
  tally = 0;
  next_row = 65536;
  for (int x = 0; x < WIDTH / 8; x++) {
    __vector column, row, north, beside, middle;
    __agen strip = x * 8, once = 0;
    column = columns[strip];
    row = (top - 2) * 65536 + left;
    north = 0;
    middle = 0;
    beside = 65535;  // nothing beats this, which keeps the row above the tile out of the list
    for (int y = 0; y < height + 2; y++) {
      __vector west, south, east, best, is_peak, position;
      __agen at = x * 16 + y * 2 * PITCH;
      west = (scores + 6)[at];
      south = (scores + 8)[at];
      east = (scores + 10)[at];
      best = max(north, beside);
      north = max(beside, middle);
      beside = max(west, east);
      best = max(best, south);
      best = max(best, beside);
      is_peak = middle > best;
      middle = south;
      position = row + column;
      row += next_row;
      tally += is_peak;
      found[collate(is_peak)] = position;
    }
    tallies[once] = tally;
  }
}

// The same for every pixel that has a score.
void list_corners(__vptr_uint16 scores, __vptr_uint8 columns, int left, int top, int height, __vptr_uint32 found,
                  __vptr_uint16 tallies)
{
  __vector tally, next_row, zero;
  _COLLATE(found);
  tally = 0;
  zero = 0;
  next_row = 65536;
  for (int x = 0; x < WIDTH / 8; x++) {
    __vector column, row;
    __agen strip = x * 8, once = 0;
    column = columns[strip];
    row = top * 65536 + left;
    for (int y = 0; y < height; y++) {
      __vector score, is_corner, position;
      __agen at = x * 16 + y * 2 * PITCH;
      score = (scores + 2 * PITCH + 8)[at];
      is_corner = score > zero;
      position = row + column;
      row += next_row;
      tally += is_corner;
      found[collate(is_corner)] = position;
    }
    tallies[once] = tally;
  }
}

void add_lanes(__vptr_uint16 lanes, __vptr_uint16 total)
{
  __vector sum, lane;
  __agen once = 0;
  sum = 0;
  for (int k = 0; k < 8; k++) {
    __agen at = k * 2;
    lane = lanes[at].onept();
    sum += lane;
    total[once].onept() = sum;
  }
}
