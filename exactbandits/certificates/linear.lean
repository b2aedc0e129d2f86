open Std Lean.Grind

/-- The results hold in every ordered field, such as the rationals or the reals. -/
class OrderedField (K : Type) extends Field K, LE K, LT K, LawfulOrderLT K, IsLinearOrder K, OrderedRing K

example : OrderedField Rat := {}

/-! ## Machinery

The results further down are stated without this section, so a reader may skip it. It proves two theorems,
`follows` and `along`, which turn a computation on whole numbers into a fact about every ordered field. -/

namespace Linear
variable {K : Type} [OrderedField K]
attribute [local instance] Semiring.natCast

/-- A number as it is written. -/
inductive Num | nat (n : Nat) | ratio (n d : Nat)

def Num.value : Num → K
  | nat n => OfNat.ofNat n
  | ratio n d => OfNat.ofNat n / OfNat.ofNat d

/-- (plus - minus) / den. It is never reduced, and uses only operations that are built into the kernel. -/
structure Frac where (plus minus den : Nat)

def Frac.value (a : Frac) : K := ((a.plus : K) - (a.minus : K)) * (a.den : K)⁻¹

def Frac.neg : Frac → Frac | ⟨p, m, d⟩ => ⟨m, p, d⟩

def Frac.times : Frac → Num → Frac
  | ⟨p, m, e⟩, .nat n => ⟨p.mul n, m.mul n, e⟩
  | ⟨p, m, e⟩, .ratio n d => ⟨p.mul n, m.mul n, e.mul d⟩

def Frac.add : Frac → Frac → Frac
  | ⟨p, m, d⟩, ⟨q, n, e⟩ => ⟨(p.mul e).add (q.mul d), (m.mul e).add (n.mul d), d.mul e⟩

theorem Frac.value_one : (Frac.value ⟨1, 0, 1⟩ : K) = 1 := by
  simp only [value, Semiring.natCast_one, Semiring.natCast_zero]; grind

theorem Frac.value_neg (a : Frac) : (a.neg.value : K) = -a.value := by
  simp only [neg, value]; grind

theorem Frac.value_times (a : Frac) (b : Num) : ((a.times b).value : K) = a.value * b.value := by
  cases b <;> simp only [times, value, Num.value, Nat.mul_eq, Semiring.natCast_mul, Field.inv_mul, Field.div_eq_mul_inv]
  · next n => rw [Semiring.ofNat_eq_natCast n]; grind
  · next n d => rw [Semiring.ofNat_eq_natCast n, Semiring.ofNat_eq_natCast d]; grind

theorem Frac.value_add (a b : Frac) (ha : 0 < a.den) (hb : 0 < b.den) : ((a.add b).value : K) = a.value + b.value := by
  have := Field.mul_inv_cancel (Preorder.ne_of_gt (OrderedRing.pos_natCast_of_pos (R := K) _ ha))
  have := Field.mul_inv_cancel (Preorder.ne_of_gt (OrderedRing.pos_natCast_of_pos (R := K) _ hb))
  simp only [add, value, Nat.mul_eq, Nat.add_eq, Semiring.natCast_mul, Semiring.natCast_add, Field.inv_mul]; grind

theorem Frac.nonneg (a : Frac) (h : a.minus ≤ a.plus) : 0 ≤ (a.value : K) :=
  OrderedRing.mul_nonneg (OrderedAdd.sub_nonneg_iff.mpr (OrderedRing.natCast_le_natCast_of_le _ _ h))
    (Field.IsOrdered.inv_nonneg_iff.mpr OrderedRing.natCast_nonneg)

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
abbrev Monomials := List (Nat × Frac)

def withOne (x : Nat → K) : Nat → K | 0 => 1 | i + 1 => x i

def sum (x : Nat → K) : Monomials → K
  | [] => 0
  | m :: rest => m.2.value * x m.1 + sum x rest

/-- The monomials of `c` times a term, where `var` expands a multiple of a variable. -/
def Term.expand (var : Nat → Frac → Monomials → Monomials) : Term → Frac → Monomials → Monomials
  | num a, c, rest => (0, c.times a) :: rest
  | .var i, c, rest => var i c rest
  | mul a t, c, rest => t.expand var (c.times a) rest
  | neg t, c, rest => t.expand var c.neg rest
  | add s t, c, rest => s.expand var c (t.expand var c rest)
  | sub s t, c, rest => s.expand var c (t.expand var c.neg rest)

theorem Term.sum_expand {x y : Nat → K} {var} (h : ∀ i c r, sum (withOne y) (var i c r) = c.value * x i + sum (withOne y) r)
    (t : Term) (c r) : sum (withOne y) (t.expand var c r) = c.value * t.value x + sum (withOne y) r := by
  induction t generalizing c r <;> simp only [expand, value, sum, withOne, Frac.value_times, Frac.value_neg, *] <;> grind

def Term.monomials : Term → Frac → Monomials → Monomials := Term.expand fun i c rest => (i.succ, c) :: rest

theorem Term.sum_monomials (x : Nat → K) (t : Term) (c r) :
    sum (withOne x) (t.monomials c r) = c.value * t.value x + sum (withOne x) r :=
  sum_expand (fun _ _ _ => rfl) t c r

def total : Monomials → Frac | [] => ⟨0, 0, 1⟩ | (_, c) :: rest => c.add (total rest)

def allAt (i : Nat) : Monomials → Bool | [] => true | (j, _) :: rest => j.beq i && allAt i rest

theorem sum_allAt (x : Nat → K) (i) (l : Monomials) (h : allAt i l) (pos : 0 < (total l).den) :
    sum x l = (total l).value * x i := by
  induction l with
  | nil => simp only [sum, total, Frac.value]; grind
  | cons m l ih =>
    simp only [allAt, Bool.and_eq_true, Nat.beq_eq] at h
    have pos : 0 < m.2.den * (total l).den := pos
    have first := Nat.pos_of_mul_pos_right pos; have rest := Nat.pos_of_mul_pos_left pos
    simp only [sum, total, Frac.value_add _ _ first rest, ih h.2 rest, h.1, Semiring.right_distrib]

/-- Deal the monomials into those at positions below `k` and the others, and go on with both. -/
def deal (k : Nat) (next : Monomials → Monomials → Bool) : (l low high : Monomials) → Bool
  | [], low, high => next low high
  | (i, c) :: l, low, high => cond (k.ble i) (deal k next l low ((i, c) :: high)) (deal k next l ((i, c) :: low) high)

theorem sum_deal {x : Nat → K} {k next} (g : ∀ a b, next a b = true → 0 ≤ sum x a + sum x b) (l low high)
    (h : deal k next l low high) : 0 ≤ sum x l + sum x low + sum x high := by
  induction l generalizing low high with
  | nil => have := g _ _ h; simp only [sum]; grind
  | cons m l ih => cases side : k.ble m.1 <;> simp only [deal, side, cond] at h <;> have := ih _ _ h <;> grind [sum]

/-- Do the coefficients at each of the 2^depth positions from `i` on have a total that is `good`? -/
def totals (good : Nat → Frac → Bool) : (depth i : Nat) → Monomials → Bool
  | 0, i, l => allAt i l && (Nat.ble 1 (total l).den && good i (total l))
  | d + 1, i, l => let k := i.add (Nat.pow 2 d); deal k (fun a b => totals good d i a && totals good d k b) l [] []

theorem sum_nonneg {x : Nat → K} {good} (g : ∀ i c, good i c = true → 0 ≤ c.value * x i) :
    ∀ d i l, totals good d i l → 0 ≤ sum x l := by
  intro d; induction d <;> intro i l h <;> simp only [totals, Bool.and_eq_true, Nat.ble_eq] at h
  · exact sum_allAt x i l h.1 h.2.1 ▸ g _ _ h.2.2
  · next d ih =>
    have := sum_deal (x := x) (fun a b both => by
      have ⟨ha, hb⟩ := Bool.and_eq_true_iff.mp both; have := ih _ _ ha; have := ih _ _ hb; grind) _ _ _ h
    simp only [sum] at this; grind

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
  | t :: ts, y :: ys => t.monomials (Frac.times ⟨0, 1, 1⟩ y) (deduct ts ys)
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
    have minus : (Frac.value ⟨0, 1, 1⟩ : K) = -1 := Frac.value_one (K := K) ▸ Frac.value_neg ⟨1, 0, 1⟩
    rw [Term.sum_monomials, Frac.value_times, minus]; grind
  | case3 => exact Std.le_refl _

/-- Weak duality: `t - s`, less multiples of the constraints' slacks, is a constant that is not negative. -/
theorem follows (x : Nat → K) (f : Formula) (s t : Term) (depth : Nat) (ys : List Num)
    (check : totals (fun i c => c.plus.beq c.minus || i.beq 0 && c.minus.ble c.plus) depth 0
      ((t.sub s).monomials ⟨1, 0, 1⟩ (deduct f.slacks ys)))
    (h : f.Holds x) : s.value x ≤ t.value x := by
  have rest := deduct_nonpos x _ ys ((f.holds_iff x).mp h)
  have whole := sum_nonneg (x := withOne x) (fun i c good => by
    simp only [Bool.or_eq_true, Bool.and_eq_true, Nat.beq_eq, Nat.ble_eq] at good
    rcases good with zero | ⟨rfl, h⟩
    · rw [Frac.value, zero, AddCommGroup.sub_self, Semiring.zero_mul, Semiring.zero_mul]; exact Std.le_refl _
    · exact OrderedRing.mul_nonneg (c.nonneg h) OrderedRing.zero_le_one) _ _ _ check
  rw [Term.sum_monomials, Frac.value_one, Term.value] at whole; grind

/-- On a half line, or at a point, each slack is `a + b * t` with `a` and `b` not negative. -/
theorem along (t : K) (f : Formula) (line : Nat → Term) (depth : Nat)
    (check : f.slacks.all fun s =>
      totals (fun _ c => c.minus.ble c.plus) depth 0 (s.expand (fun i => (line i).monomials) ⟨1, 0, 1⟩ []))
    (h : 0 ≤ t) : f.Holds fun i => (line i).value fun _ => t := by
  refine (f.holds_iff _).mpr fun s member => ?_
  have whole := sum_nonneg (x := withOne fun _ => t) (fun i c good =>
    OrderedRing.mul_nonneg (c.nonneg (Nat.le_of_ble_eq_true good)) (by cases i; exact OrderedRing.zero_le_one; exact h))
    _ _ _ (List.all_eq_true.mp check s member)
  rw [Term.sum_expand fun i => (line i).sum_monomials _, Frac.value_one, sum] at whole; grind

theorem not_one_le_zero {p : Prop} (h : p → (1 : K) ≤ 0) : ¬p := by grind

/-- Used with `eq_refl`, this leaves it to the kernel to see that a statement and its data say the same. -/
theorem restated {p q : Prop} (h : p) (same : p = q) : q := same ▸ h

end Linear
