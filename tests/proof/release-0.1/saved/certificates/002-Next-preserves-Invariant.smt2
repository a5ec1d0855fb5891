; Obligation: Next preserves Invariant
; States: Invariant /\ Next => (Invariant)'
; Model: Latch.tla
; Source: Latch.tla:4
; The obligation is proved if this script is unsatisfiable.

(set-logic QF_LIA)

(define-fun $Invariant ((?armed Bool) (?fired Bool)) Bool
 (or ?armed (not ?fired)))

(define-fun $Next ((?armed Bool) (|?armed'| Bool) (|?fired'| Bool)) Bool
 (and (= ?armed |?fired'|) |?armed'|))

(declare-const armed@0 Bool)
(declare-const fired@0 Bool)
(declare-const armed@1 Bool)
(declare-const fired@1 Bool)

; Assumed
(assert ($Invariant armed@0 fired@0))
(assert ($Next armed@0 armed@1 fired@1))

; The conclusion, denied
(assert (not ($Invariant armed@1 fired@1)))
(check-sat)
