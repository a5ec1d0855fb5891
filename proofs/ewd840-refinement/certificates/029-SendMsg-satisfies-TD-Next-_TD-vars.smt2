; Obligation: SendMsg satisfies [TD!Next]_TD!vars
; States: Invariant /\ SendMsg => [TD!Next]_TD!vars
; Model: EWD840.tla; N = 6
; Configuration: EWD840.cfg
; Specification: Spec
; Source: EWD840.tla:68; SyncTerminationDetection.tla:34
; The obligation is proved if this script is unsatisfiable.

(set-logic QF_LIA)

(define-fun $TypeOK!1 () Bool
 true)

(define-fun $TypeOK!2 () Bool
 true)

(define-fun $TypeOK!3 () Bool
 true)

(define-fun $TypeOK!4 () Bool
 true)

(define-fun $Inv ((|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (|?color[1]| Bool) (|?color[2]| Bool) (|?color[3]| Bool) (|?color[4]| Bool) (|?color[5]| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 (and (or (not (<= ?tpos 2)) (not |?active[3]|)) (or (not (<= ?tpos 1)) (not |?active[2]|)) (or (= ?tpos 5) (not |?active[5]|)) (or (not (<= ?tpos 3)) (not |?active[4]|)) (or (not (= ?tpos 0)) (not |?active[1]|)))))
 (or (not ?tcolor) (and (= ?tpos 5) (not |?color[5]|)) ?1 (and (not (<= ?tpos 2)) (not |?color[3]|)) (and (not (<= ?tpos 1)) (not |?color[2]|)) (and (not (<= ?tpos 3)) (not |?color[4]|)) (and (not (= ?tpos 0)) (not |?color[1]|)) (not |?color[0]|))))

(define-fun $SendMsg ((?_i~2 Int) (?_j Int) (|?active[0]| Bool) (|?active[0]'| Bool) (|?active[1]| Bool) (|?active[1]'| Bool) (|?active[2]| Bool) (|?active[2]'| Bool) (|?active[3]| Bool) (|?active[3]'| Bool) (|?active[4]| Bool) (|?active[4]'| Bool) (|?active[5]| Bool) (|?active[5]'| Bool) (|?color[0]| Bool) (|?color[0]'| Bool) (|?color[1]| Bool) (|?color[1]'| Bool) (|?color[2]| Bool) (|?color[2]'| Bool) (|?color[3]| Bool) (|?color[3]'| Bool) (|?color[4]| Bool) (|?color[4]'| Bool) (|?color[5]| Bool) (|?color[5]'| Bool)) Bool
 (and (= (ite (<= ?_j ?_i~2) |?color[4]| (and (not (= ?_i~2 4)) |?color[4]|)) |?color[4]'|) (= (ite (<= ?_j ?_i~2) |?color[5]| (and (not (= ?_i~2 5)) |?color[5]|)) |?color[5]'|) (= (ite (<= ?_j ?_i~2) |?color[3]| (and (not (= ?_i~2 3)) |?color[3]|)) |?color[3]'|) (= (ite (<= ?_j ?_i~2) |?color[2]| (and (not (= ?_i~2 2)) |?color[2]|)) |?color[2]'|) (not (= ?_i~2 ?_j)) (= (ite (<= ?_j ?_i~2) |?color[1]| (and (not (= ?_i~2 1)) |?color[1]|)) |?color[1]'|) (= (ite (<= ?_j ?_i~2) |?color[0]| (and (not (= ?_i~2 0)) |?color[0]|)) |?color[0]'|) (or (and (= ?_i~2 0) |?active[0]|) (and (= ?_i~2 2) |?active[2]|) (and (= ?_i~2 3) |?active[3]|) (and (= ?_i~2 1) |?active[1]|) (and (= ?_i~2 4) |?active[4]|) (and (= ?_i~2 5) |?active[5]|)) (= (or (= ?_j 0) |?active[0]|) |?active[0]'|) (= (or (= ?_j 3) |?active[3]|) |?active[3]'|) (= (or (= ?_j 4) |?active[4]|) |?active[4]'|) (= (or (= ?_j 1) |?active[1]|) |?active[1]'|) (= (or (= ?_j 5) |?active[5]|) |?active[5]'|) (= (or (= ?_j 2) |?active[2]|) |?active[2]'|)))

(define-fun |$_TD!Next]_TD!vars| ((|?active[0]| Bool) (|?active[0]'~2| Bool) (|?active[1]| Bool) (|?active[1]'~2| Bool) (|?active[2]| Bool) (|?active[2]'~2| Bool) (|?active[3]| Bool) (|?active[3]'~2| Bool) (|?active[4]| Bool) (|?active[4]'~2| Bool) (|?active[5]| Bool) (|?active[5]'~2| Bool) (|?color[0]| Bool) (|?color[0]'~2| Bool) (?tcolor Bool) (|?tcolor'~2| Bool) (?tpos Int) (|?tpos'~2| Int)) Bool
 (let ((?1 (= (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|)) (and (not |?active[0]'~2|) (not (or (not |?color[0]'~2|) (not |?tcolor'~2|))) (= |?tpos'~2| 0))))
  (?2 (= |?active[0]'~2| |?active[0]|))
  (?3 (= |?active[1]'~2| |?active[1]|))
  (?4 (= |?active[3]'~2| |?active[3]|))
  (?5 (= |?active[4]'~2| |?active[4]|))
  (?6 (= |?active[5]'~2| |?active[5]|))
  (?7 (= |?active[2]'~2| |?active[2]|))
  (?8 (not (= (or |?active[0]'~2| |?active[1]'~2| |?active[2]'~2| |?active[3]'~2| |?active[4]'~2| |?active[5]'~2|) (and (not |?active[0]'~2|) (not (or (not |?color[0]'~2|) (not |?tcolor'~2|))) (= |?tpos'~2| 0))))))
 (let ((?9 (or (and ?1 ?2 |?active[0]| ?3 |?active[2]'~2| ?4 ?5 ?6) (and ?1 ?2 ?3 |?active[1]| |?active[2]'~2| ?4 ?5 ?6) (and ?1 ?2 ?3 ?7 ?4 ?5 |?active[5]'~2| |?active[5]|) (and (or ?1 ?8) ?2 ?3 ?7 ?4 (not |?active[4]'~2|) |?active[4]| ?6) (and ?1 ?2 ?3 ?7 |?active[2]| ?4 |?active[4]'~2| ?6) (and ?1 ?2 ?3 ?7 ?4 |?active[3]| ?5 |?active[5]'~2|) (and ?1 ?2 ?3 ?7 |?active[3]'~2| ?5 |?active[4]| ?6) (and ?1 ?2 ?3 ?7 |?active[3]'~2| ?5 ?6 |?active[5]|) (and ?1 |?active[0]'~2| ?3 ?7 |?active[2]| ?4 ?5 ?6) (and (or ?1 ?8) ?2 ?3 (not |?active[2]'~2|) |?active[2]| ?4 ?5 ?6) (and ?1 ?2 |?active[1]'~2| ?7 ?4 |?active[3]| ?5 ?6) (and ?1 ?2 ?3 |?active[2]'~2| |?active[2]| ?4 ?5 ?6) (and (or ?1 ?8) (not |?active[0]'~2|) |?active[0]| ?3 ?7 ?4 ?5 ?6) (and ?1 ?2 ?3 ?7 |?active[2]| |?active[3]'~2| ?5 ?6) (and ?1 |?active[0]'~2| ?3 |?active[1]| ?7 ?4 ?5 ?6) (and (or ?1 ?8) ?2 ?3 ?7 ?4 ?5 (not |?active[5]'~2|) |?active[5]|) (and ?1 ?2 ?3 |?active[1]| ?7 |?active[3]'~2| ?5 ?6) (and ?1 ?2 |?active[0]| ?3 ?7 ?4 |?active[4]'~2| ?6) (and ?1 ?2 ?3 ?7 |?active[3]'~2| |?active[3]| ?5 ?6) (and ?1 ?2 |?active[1]'~2| ?7 ?4 ?5 |?active[4]| ?6) (and ?1 ?2 |?active[1]'~2| ?7 ?4 ?5 ?6 |?active[5]|) (and ?1 ?2 |?active[0]| ?3 ?7 |?active[3]'~2| ?5 ?6) (and ?1 ?2 ?3 |?active[1]| ?7 ?4 |?active[4]'~2| ?6) (and ?1 ?2 ?3 ?7 ?4 |?active[3]| |?active[4]'~2| ?6) (and ?1 ?2 ?3 ?7 |?active[2]| ?4 ?5 |?active[5]'~2|) (and (or ?1 ?8) ?2 (not |?active[1]'~2|) |?active[1]| ?7 ?4 ?5 ?6) (and ?1 ?2 |?active[0]| ?3 ?7 ?4 ?5 |?active[5]'~2|) (and ?1 ?2 ?3 |?active[1]| ?7 ?4 ?5 |?active[5]'~2|) (and ?1 ?2 ?3 |?active[2]'~2| ?4 |?active[3]| ?5 ?6) (and ?1 |?active[0]'~2| |?active[0]| ?3 ?7 ?4 ?5 ?6) (and ?1 |?active[0]'~2| ?3 ?7 ?4 |?active[3]| ?5 ?6) (and ?1 ?2 |?active[1]'~2| ?7 |?active[2]| ?4 ?5 ?6) (and ?1 ?2 ?3 |?active[2]'~2| ?4 ?5 ?6 |?active[5]|) (and ?1 ?2 ?3 |?active[2]'~2| ?4 ?5 |?active[4]| ?6) (and ?1 ?2 |?active[0]| |?active[1]'~2| ?7 ?4 ?5 ?6) (and ?1 |?active[0]'~2| ?3 ?7 ?4 ?5 ?6 |?active[5]|) (and ?1 |?active[0]'~2| ?3 ?7 ?4 ?5 |?active[4]| ?6) (and (or ?1 ?8) ?2 ?3 ?7 (not |?active[3]'~2|) |?active[3]| ?5 ?6) (and ?1 ?2 ?3 ?7 ?4 ?5 |?active[4]| |?active[5]'~2|) (and ?1 ?2 ?3 ?7 ?4 |?active[4]'~2| |?active[4]| ?6) (and ?1 ?2 |?active[1]'~2| |?active[1]| ?7 ?4 ?5 ?6) (and ?1 ?2 ?3 ?7 ?4 |?active[4]'~2| ?6 |?active[5]|)))
  (?10 (and ?2 (not |?active[0]'~2|) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)) ?3 ?7 ?4 ?5 ?6 (not (or (not |?color[0]'~2|) (not |?tcolor'~2|))) (= |?tpos'~2| 0))))
 (or ?9 (and ?1 ?2 ?3 ?7 ?4 ?5 ?6) ?10))))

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
(declare-const |active[0]@1| Bool)
(declare-const |active[1]@1| Bool)
(declare-const |active[2]@1| Bool)
(declare-const |active[3]@1| Bool)
(declare-const |active[4]@1| Bool)
(declare-const |active[5]@1| Bool)
(declare-const |color[0]@1| Bool)
(declare-const |color[1]@1| Bool)
(declare-const |color[2]@1| Bool)
(declare-const |color[3]@1| Bool)
(declare-const |color[4]@1| Bool)
(declare-const |color[5]@1| Bool)
(declare-const _i~2@step1 Int) (assert (<= 0 _i~2@step1 5))
(declare-const _j@step1 Int) (assert (<= 0 _j@step1 5))

; Assumed
(assert $TypeOK!1)
(assert $TypeOK!2)
(assert $TypeOK!3)
(assert $TypeOK!4)
(assert ($Inv |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@0 tpos@0))
(assert ($SendMsg _i~2@step1 _j@step1 |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1| |color[0]@0| |color[0]@1| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| |color[5]@0| |color[5]@1|))

; The conclusion, denied
(assert (not (|$_TD!Next]_TD!vars| |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1| |color[0]@0| |color[0]@1| tcolor@0 tcolor@0 tpos@0 tpos@0)))
(check-sat)
