; Obligation: The invariant implies Ordered
; States: Invariant => Ordered
; Model: Latch.tla
; Source: Latch.tla:5
; The obligation is proved if this script is unsatisfiable.

(set-logic QF_LIA)

(define-fun $Invariant ((?armed Bool) (?fired Bool)) Bool
 (or ?armed (not ?fired)))

(define-fun $Ordered ((?armed Bool) (?fired Bool)) Bool
 (or ?armed (not ?fired)))

(declare-const armed@0 Bool)
(declare-const fired@0 Bool)

; Assumed
(assert ($Invariant armed@0 fired@0))

; The conclusion, denied
(assert (not ($Ordered armed@0 fired@0)))
(check-sat)
