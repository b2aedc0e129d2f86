/-! ## Machinery

The results further down are stated without this section, so a reader may skip it. It proves two theorems,
`follows` and `along`, which turn a computation on rationals into a fact about every ordered field. -/

namespace Linear
attribute [local instance] Semiring.natCast Ring.intCast

def cast (q : Rat) : K := (q.num : K) * ((q.den : Int) : K)⁻¹

theorem den_pos (q : Rat) : 0 < ((q.den : Int) : K) :=
  OrderedRing.pos_intCast_of_pos _ (by have := q.den_pos; omega)

theorem cast_mul_den (q : Rat) : (cast q : K) * ((q.den : Int) : K) = q.num := by
  rw [cast, Semiring.mul_assoc, Field.inv_mul_cancel (Preorder.ne_of_gt (den_pos q)), Semiring.mul_one]

theorem cast_normalize {n : Int} {a b : Rat} {z} {y : K}
    (h : y * (((a.den : Int) : K) * ((b.den : Int) : K)) = n) : cast (Rat.normalize n (a.den * b.den) z) = y := by
  generalize e : Rat.normalize n (a.den * b.den) z = q
  have same := (Rat.normalize_eq_iff z q.den_nz).mp (e.trans q.normalize_self.symm)
  have same := congrArg (Int.cast (R := K)) same
  simp only [Int.natCast_mul, Ring.intCast_mul, ← h, ← cast_mul_den (K := K) q] at same
  have nonzero := Preorder.ne_of_gt
    (OrderedRing.mul_pos (den_pos (K := K) q) (OrderedRing.mul_pos (den_pos a) (den_pos b)))
  grind

theorem cast_add (a b : Rat) : (cast (a + b) : K) = cast a + cast b := by
  rw [Rat.add_def]; apply cast_normalize
  simp only [Ring.intCast_add, Ring.intCast_mul, ← cast_mul_den (K := K)]; grind

theorem cast_mul (a b : Rat) : (cast (a * b) : K) = cast a * cast b := by
  rw [Rat.mul_def]; apply cast_normalize
  simp only [Ring.intCast_mul, ← cast_mul_den (K := K)]; grind

theorem cast_nat (n : Nat) : (cast n : K) = OfNat.ofNat n := by
  simp [cast, Ring.intCast_natCast, Ring.intCast_one, Field.inv_one, Semiring.mul_one, Semiring.ofNat_eq_natCast n]

theorem cast_zero : (cast 0 : K) = 0 := cast_nat 0
theorem cast_one : (cast 1 : K) = 1 := cast_nat 1

theorem cast_neg (a : Rat) : (cast (-a) : K) = -cast a := by
  have := cast_add (K := K) (-a) a
  rw [Rat.neg_add_cancel, cast_zero] at this; grind

theorem cast_div (a b : Rat) (h : b ≠ 0) : (cast (a / b) : K) = cast a / cast b := by
  have inverse := cast_mul (K := K) b b⁻¹
  rw [Rat.mul_inv_cancel b h, cast_one] at inverse
  rw [Rat.div_def, cast_mul]; grind

theorem cast_nonneg {q : Rat} (h : 0 ≤ q) : 0 ≤ (cast q : K) :=
  OrderedRing.mul_nonneg (OrderedRing.nonneg_intCast_of_nonneg _ (Rat.num_nonneg.mpr h))
    (Field.IsOrdered.inv_nonneg_iff.mpr (Preorder.le_of_lt (den_pos q)))

/-- A number as it is written. -/
inductive Num | nat (n : Nat) | ratio (n d : Nat)

def Num.value : Num → K
  | nat n => OfNat.ofNat n
  | ratio n d => OfNat.ofNat n / OfNat.ofNat d

def Num.rat : Num → Rat
  | nat n => n
  | ratio n d => n / d

theorem Num.cast_rat (a : Num) : (cast a.rat : K) = a.value := by
  cases a with
  | nat n => exact cast_nat n
  | ratio n d =>
    by_cases h : d = 0
    · subst h; simp [rat, value, cast_zero, Field.div_eq_mul_inv, Field.inv_zero, Semiring.mul_zero]
    · rw [rat, cast_div _ _ (by simpa using h), cast_nat, cast_nat, value]

/-- A linear expression as it is written. -/
inductive Term | num (a : Num) | var (i : Nat) | mul (a : Num) (t : Term) | neg (t : Term)
  | add (s t : Term) | sub (s t : Term)

def Term.value (x : Nat → K) : Term → K
  | num a => a.value
  | var i => x i
  | mul a t => a.value * t.value x
  | neg t => -t.value x
  | add s t => s.value x + t.value x
  | sub s t => s.value x - t.value x

/-- Coefficients with their positions: 0 for the constant, and i + 1 for variable i. -/
abbrev Monomials := List (Nat × Rat)

def withOne (x : Nat → K) : Nat → K | 0 => 1 | i + 1 => x i

def sum (x : Nat → K) : Monomials → K
  | [] => 0
  | m :: rest => cast m.2 * x m.1 + sum x rest

/-- The monomials of `c` times a term, where `var` expands a multiple of a variable. -/
def Term.expand (var : Nat → Rat → Monomials → Monomials) : Term → Rat → Monomials → Monomials
  | num a, c, rest => (0, c * a.rat) :: rest
  | .var i, c, rest => var i c rest
  | mul a t, c, rest => t.expand var (c * a.rat) rest
  | neg t, c, rest => t.expand var (-c) rest
  | add s t, c, rest => s.expand var c (t.expand var c rest)
  | sub s t, c, rest => s.expand var c (t.expand var (-c) rest)

theorem Term.sum_expand {x y : Nat → K} {var} (h : ∀ i c r, sum (withOne y) (var i c r) = cast c * x i + sum (withOne y) r)
    (t : Term) (c r) : sum (withOne y) (t.expand var c r) = cast c * t.value x + sum (withOne y) r := by
  induction t generalizing c r <;> simp only [expand, value, sum, withOne, cast_mul, cast_neg, Num.cast_rat, *] <;> grind

def Term.monomials : Term → Rat → Monomials → Monomials := Term.expand fun i c rest => (i + 1, c) :: rest

theorem Term.sum_monomials (x : Nat → K) (t : Term) (c r) :
    sum (withOne x) (t.monomials c r) = cast c * t.value x + sum (withOne x) r :=
  sum_expand (fun _ _ _ => rfl) t c r

def total : Monomials → Rat | [] => 0 | m :: rest => m.2 + total rest

theorem sum_same (x : Nat → K) (i) (l : Monomials) (h : l.all (·.1 == i)) : sum x l = cast (total l) * x i := by
  induction l with
  | nil => simp [sum, total, cast_zero, Semiring.zero_mul]
  | cons m l ih =>
    simp only [List.all_cons, Bool.and_eq_true, beq_iff_eq] at h
    simp only [sum, total, cast_add, ih h.2, h.1, Semiring.right_distrib]

theorem sum_split (x : Nat → K) (p) (l : Monomials) : sum x l = sum x (l.filter p) + sum x (l.filter (!p ·)) := by
  induction l with
  | nil => simp [sum, Semiring.add_zero]
  | cons m l ih => cases h : p m <;> simp [List.filter, h, sum, ih] <;> grind

/-- Do the coefficients at each of the 2^depth positions from `i` on have a total that is `good`? -/
def totals (good : Nat → Rat → Bool) : (depth i : Nat) → Monomials → Bool
  | 0, i, l => l.all (·.1 == i) && good i (total l)
  | d + 1, i, l =>
    totals good d i (l.filter (·.1.blt (i + 2 ^ d))) && totals good d (i + 2 ^ d) (l.filter (!·.1.blt (i + 2 ^ d)))

theorem sum_nonneg {x : Nat → K} {good} (g : ∀ i c, good i c = true → 0 ≤ cast c * x i) :
    ∀ d i l, totals good d i l → 0 ≤ sum x l := by
  intro d; induction d <;> intro i l h <;> simp only [totals, Bool.and_eq_true] at h
  · exact sum_same x i l h.1 ▸ g _ _ h.2
  · next d ih =>
    have := ih _ _ h.1; have := ih _ _ h.2; have := sum_split x (·.1.blt (i + 2 ^ d)) l
    grind

/-- Constraints as they are written. -/
inductive Formula | le (s t : Term) | eq (s t : Term) | and (f g : Formula)

def Formula.Holds (x : Nat → K) : Formula → Prop
  | le s t => s.value x ≤ t.value x
  | eq s t => s.value x = t.value x
  | and f g => f.Holds x ∧ g.Holds x

def Formula.slacks : Formula → List Term
  | le s t => [t.sub s]
  | eq s t => [t.sub s, s.sub t]
  | and f g => f.slacks ++ g.slacks

theorem Formula.holds_iff (x : Nat → K) (f : Formula) : f.Holds x ↔ ∀ t ∈ f.slacks, 0 ≤ t.value x := by
  induction f with
  | and f g hf hg => simp only [Holds, slacks, hf, hg, List.forall_mem_append]
  | _ => simp [Holds, slacks, Term.value]; grind

def deduct : List Term → List Num → Monomials
  | _ :: ts, .nat 0 :: ys => deduct ts ys
  | t :: ts, y :: ys => t.monomials (-y.rat) (deduct ts ys)
  | _, _ => []

theorem Num.nonneg (a : Num) : 0 ≤ (a.value : K) := by
  cases a with
  | nat n => exact OrderedRing.ofNat_nonneg n
  | ratio n d =>
    rw [value, Field.div_eq_mul_inv]
    exact OrderedRing.mul_nonneg (OrderedRing.ofNat_nonneg n)
      (Field.IsOrdered.inv_nonneg_iff.mpr (OrderedRing.ofNat_nonneg d))

theorem deduct_nonpos (x : Nat → K) (ts ys) (h : ∀ t ∈ ts, 0 ≤ t.value x) : sum (withOne x) (deduct ts ys) ≤ 0 := by
  fun_induction deduct ts ys with
  | case1 t ts ys ih => exact ih (List.forall_mem_cons.mp h).2
  | case2 t ts y ys _ ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp h
    have := ih tail; have := OrderedRing.mul_nonneg y.nonneg head
    rw [Term.sum_monomials, cast_neg, Num.cast_rat]; grind
  | case3 => exact Std.le_refl _

/-- Weak duality: `t - s`, less multiples of the constraints' slacks, is a constant that is not negative. -/
theorem follows (x : Nat → K) (f : Formula) (s t : Term) (depth : Nat) (ys : List Num)
    (check : totals (fun i c => c = 0 ∨ i = 0 ∧ 0 ≤ c) depth 0 ((t.sub s).monomials 1 (deduct f.slacks ys)))
    (h : f.Holds x) : s.value x ≤ t.value x := by
  have rest := deduct_nonpos x _ ys ((f.holds_iff x).mp h)
  have whole := sum_nonneg (x := withOne x) (fun i c good => by
    rcases decide_eq_true_iff.mp good with rfl | ⟨rfl, h⟩
    · rw [cast_zero, Semiring.zero_mul]; exact Std.le_refl _
    · exact OrderedRing.mul_nonneg (cast_nonneg h) OrderedRing.zero_le_one) _ _ _ check
  rw [Term.sum_monomials, cast_one, Term.value] at whole; grind

/-- On a half line, or at a point, each slack is `a + b * t` with `a` and `b` not negative. -/
theorem along (t : K) (f : Formula) (line : Nat → Term)
    (check : f.slacks.all fun s => totals (fun _ c => 0 ≤ c) 1 0 (s.expand (fun i => (line i).monomials) 1 []))
    (h : 0 ≤ t) : f.Holds fun i => (line i).value fun _ => t := by
  refine (f.holds_iff _).mpr fun s member => ?_
  have whole := sum_nonneg (x := withOne fun _ => t) (fun i c good =>
    OrderedRing.mul_nonneg (cast_nonneg (decide_eq_true_iff.mp good)) (by cases i; exact OrderedRing.zero_le_one; exact h))
    _ _ _ (List.all_eq_true.mp check s member)
  rw [Term.sum_expand fun i => (line i).sum_monomials _, cast_one, sum] at whole; grind

end Linear
