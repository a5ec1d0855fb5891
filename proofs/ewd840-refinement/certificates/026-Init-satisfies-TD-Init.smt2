; Obligation: Init satisfies TD!Init
; States: Init => TD!Init
; Model: EWD840.tla; N = 6
; Configuration: EWD840.cfg
; Specification: Spec
; Source: SyncTerminationDetection.tla:14
; The obligation is proved if this script is unsatisfiable.

(set-logic QF_LIA)

(define-fun $Init ((?tcolor Bool)) Bool
 (not ?tcolor))

(define-fun $TD!Init ((|?active[0]| Bool) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (or (not (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|))))

(declare-const |active[0]@0| Bool)
(declare-const |active[1]@0| Bool)
(declare-const |active[2]@0| Bool)
(declare-const |active[3]@0| Bool)
(declare-const |active[4]@0| Bool)
(declare-const |active[5]@0| Bool)
(declare-const |color[0]@0| Bool)
(declare-const |color[1]@0| Bool)
(declare-const |color[2]@0| Bool)
(declare-const |color[3]@0| Bool)
(declare-const |color[4]@0| Bool)
(declare-const |color[5]@0| Bool)
(declare-const tpos@0 Int) (assert (<= 0 tpos@0 5))
(declare-const tcolor@0 Bool)

; Assumed
(assert ($Init tcolor@0))

; The conclusion, denied
(assert (not ($TD!Init |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| tcolor@0 tpos@0)))
(check-sat)
